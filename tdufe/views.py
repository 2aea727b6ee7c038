"""Several views of the same samples, such as genes and lipids of the same mice."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from tdufe._input.checks import Tensor, require_integer, require_memory
from tdufe._input.labels import Labels
from tdufe.decomposition import hosvd
from tdufe.method.patterns import centred, is_baseline, unit_length
from tdufe.preparation import Prepared
from tdufe.results import Selection
from tdufe.selection import matching_vector


def view_components(views: Mapping[str, Tensor], *, missing: str = "error") -> pd.DataFrame:
    """Return the sample vectors that the views share: a row for each sample, strongest first.

    Each sample is standardised within each view. The views' samples × samples Gram matrices,
    each divided by its trace, are stacked, and the HOSVD of the stack gives the vectors.
    `views` and `missing` are as in `select_views`.
    """
    data = _matched(views, "calibrated", 0.05, missing)
    vectors = _shared_vectors([_gram(view.x) for view in data.values()])
    samples = next(iter(data.values())).labels.levels(1)
    return pd.DataFrame(vectors, index=samples).rename_axis(columns="component")


def select_views(
    views: Mapping[str, Tensor],
    method: str = "calibrated",
    *,
    component: int | None = None,
    fdr: float = 0.05,
    missing: str = "error",
) -> dict[str, Selection]:
    """Find a sample pattern that the views share, and select features from each view.

    Parameters
    ----------
    views
        A name and a tensor for each view. Samples are matched by name: a DataArray's `sample`
        coordinate or level names, or a DataFrame's columns. If no view has names, they are
        matched by position.
    component
        A column of `view_components(views)`. By default, the first that is not a baseline.
    method, fdr, missing
        As in `select`. The false discovery rate holds for each view on its own.
    """
    data = _matched(views, method, fdr, missing)
    grams = {name: _gram(view.x) for name, view in data.items()}
    vectors = _shared_vectors(list(grams.values()))
    if component is None:
        component = int(is_baseline(vectors[:, 0]))
    require_integer(component, "component, counted from 0,", 0, vectors.shape[1] - 1)
    chosen, source = vectors[:, component], f"shared component {component}"

    def refit(name: str, others: np.ndarray, near: np.ndarray | None) -> np.ndarray:
        refitted = _shared_vectors(list((grams | {name: _gram(others)}).values()))
        return matching_vector(refitted, component, None if near is None else chosen)

    selections = {}
    for name, view in data.items():
        with _naming(name):
            if method == "calibrated":
                selections[name] = view.refitted(source, partial(refit, name), chosen)
            else:
                selections[name] = view.outliers(source, _standardised(view.x) @ chosen, chosen)
    return selections


def _standardised(matrix: np.ndarray) -> np.ndarray:
    """Standardise each sample over the features that vary; the others become zero."""
    varying = np.ptp(matrix, axis=1) > 0
    result = np.zeros(matrix.shape)
    result[varying] = unit_length(centred(matrix[varying].T)).T
    return result


def _gram(matrix: np.ndarray) -> np.ndarray:
    standardised = _standardised(matrix)
    gram = standardised.T @ standardised
    return gram / (np.trace(gram) or 1)


def _shared_vectors(grams: list[np.ndarray]) -> np.ndarray:
    dec = hosvd(np.stack(grams, axis=1))
    sizes = np.linalg.norm(dec.core.reshape(len(dec.core), -1), axis=1)
    return dec.factors[0][:, sizes >= 1e-13 * sizes[0]]


@contextmanager
def _naming(view: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise type(error)(f"In view {view!r}: {error}") from None


def _matched(
    views: Mapping[str, Tensor], method: str, fdr: float, missing: str
) -> dict[str, Prepared]:
    """Prepare each view as features × samples, with the samples in the first view's order."""
    if not isinstance(views, Mapping) or not views:
        raise TypeError("views must map names to data, as in {'gene': genes, 'lipid': lipids}.")
    flat = {}
    for name, x in views.items():
        with _naming(name):
            view = Prepared.of(x, method, fdr, missing)
            flat[name] = view, _flattened(view)
    first_name, (_, first) = next(iter(flat.items()))
    require_memory(8 * len(flat) * first.shape[1] ** 2, "Stacking the views")
    matched = {}
    for name, (view, table) in flat.items():
        for a, b, inside, outside in (
            (first, table, first_name, name),
            (table, first, name, first_name),
        ):
            if len(absent := a.indexes["sample"].difference(b.indexes["sample"], sort=False)):
                raise ValueError(
                    f"Sample {absent[0]!r} is in view {inside!r} but not in {outside!r} "
                    f"({len(absent)} such). Give every view the same samples, by the same names."
                )
        table = table.sel(sample=first.indexes["sample"])
        matched[name] = replace(view, x=table.values, labels=Labels.of(table, table.shape))
    return matched


def _flattened(view: Prepared) -> xr.DataArray:
    labels = view.labels
    if "sample" in labels.coords:
        names = pd.Index([str(name) for name in labels.factor("sample").flat])
    elif set(labels.dims[1:]) & set(labels.coords):
        names = pd.Index([name.replace(", ", "/") for name in labels.sample_names()])
    else:
        names = pd.RangeIndex(view.matrix.shape[1]).astype(str)
    if names.has_duplicates:
        raise ValueError(f"sample {names[names.duplicated()][0]!r} appears twice. Rename one.")
    features = {
        name: ("feature", values.values)
        for name, values in labels.coords.items()
        if values.dims == labels.dims[:1]
    }
    samples = {
        name: ("sample", labels.per_sample(name).ravel())
        for name in labels.factor_names()
        if name in labels.coords
    }
    coords = features | samples | {"feature": labels.levels(0).values, "sample": names.values}
    return xr.DataArray(view.matrix, coords, ("feature", "sample"))
