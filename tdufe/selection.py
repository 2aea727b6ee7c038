"""Select the features that follow a sample pattern."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
from tensorly.tenalg import multi_mode_dot

from tdufe.calibration import N_PERMUTATIONS, Fitter, Standardised
from tdufe.checking import (
    Tensor,
    as_tensor,
    in_safe_units,
    one_per_axis,
    require_choice,
    require_fdr,
    require_integer,
    require_memory,
)
from tdufe.counts import refuse_raw_counts
from tdufe.decomposition import Decomposition, full_ranks, hosvd
from tdufe.labels import Labels
from tdufe.patterns import as_pattern, centred, is_baseline, unit_length
from tdufe.results import Selection, pattern_and_step, scattered
from tdufe.significance import article_pvalues, chi2_pvalues, scan_sd

METHODS = ("calibrated", "article", "optimized_sd")


def select(
    x: Tensor,
    method: str = "calibrated",
    *,
    component: Sequence[int] | int | None = None,
    along: str | int | None = None,
    pattern: ArrayLike | None = None,
    fdr: float = 0.05,
    missing: str = "error",
) -> Selection:
    """Test every feature against one sample pattern, and select at a false discovery rate.

    Without `component`, `along` or `pattern`, the strongest pattern is tested. It may be a batch
    effect: look at it before you use the list.

    Parameters
    ----------
    x
        Features on axis 0, then one or more sample axes. Pass counts through `log_cpm` first.
    method
        "calibrated" controls the false discovery rate among independent null features.
        "article" and "optimized_sd" select outlying entries of a feature vector of the HOSVD
        (by default the first); they control it only if all features have equal, normal noise.
    component
        One vector of `hosvd(x)` for each sample axis, counted from 0.
    along
        A sample axis or coordinate: test the pattern that varies along it only. The other axes,
        except one named "replicate", are held fixed, as in a paired test. Calibrated only.
    pattern
        One number for each sample. It must not have been fitted to these features.
    fdr
        Features with a q-value below this are selected.
    missing
        "error" refuses missing values, "drop" leaves their features untested, and "mean" fills
        in each feature's mean.

    Examples
    --------
    >>> import tdufe
    >>> select(tdufe.article_data().x)
    Pattern:  high where j = 0, 1, 2 and k = 0, 1, 2
    Data:     1,000 features × 36 samples (6 j × 6 k)
    Method:   calibrated, on the strongest pattern
    Selected: 10 at FDR 0.05 (10 higher there, 0 lower)
    """
    if sum(choice is not None for choice in (component, along, pattern)) > 1:
        raise ValueError("component, along and pattern each choose the pattern. Give only one.")
    data = Prepared.of(x, method, fdr, missing)
    if along is not None:
        return _select_along(data, along)
    if pattern is not None:
        return _select_pattern(data, pattern)
    if method != "calibrated":
        return _select_feature_vector(data, component)
    if component is not None:
        return _select_component(data, component)
    return data.calibrated("the strongest pattern", lambda z: z.search(data.x.shape[1:]))


@dataclass(frozen=True, eq=False)
class Prepared:
    """Checked input to a selection: finite values `x` in a safe `unit`, and the settings."""

    x: np.ndarray
    unit: float
    labels: Labels
    method: str
    fdr: float
    n_missing: np.ndarray | None
    notes: list[str]

    @classmethod
    def of(cls, x: Tensor, method: str, fdr: float, missing: str) -> "Prepared":
        require_choice(method, "method", METHODS)
        require_choice(missing, "option for missing", ("error", "drop", "mean"))
        require_fdr(fdr)
        array = as_tensor(x)
        labels = Labels.of(x, array.shape)
        require_memory(6 * array.size + N_PERMUTATIONS * len(array), f"Selecting from {labels}")
        n_missing, notes = None, []
        if missing != "error":
            array, n_missing = _without_gaps(array, missing)
            action = "dropped" if missing == "drop" else "filled in with their means"
            notes = [
                f"{np.count_nonzero(n_missing):,} features with {n_missing.sum():,} missing "
                f"values were {action}."
            ]
        values, unit = in_safe_units(array)
        refuse_raw_counts(values.reshape(len(values), -1))
        return cls(values, unit, labels, method, fdr, n_missing, notes)

    @property
    def matrix(self) -> np.ndarray:
        return self.x.reshape(len(self.x), -1)

    @property
    def one_stratum(self) -> np.ndarray:
        return np.arange(self.x[0].size)[None]

    def varying(self, strata: np.ndarray | None = None) -> np.ndarray:
        """Return a mask of the features that vary within `strata`; there must be three."""
        grouped = self.matrix[:, None] if strata is None else self.matrix.take(strata, axis=1)

        def differ(values: np.ndarray) -> np.ndarray:
            first = values[..., :1]
            return (np.abs(values - first) > 1e-14 * np.abs(first)).any(axis=(1, 2))

        # Two samples settle it for nearly every feature.
        varying = differ(grouped[..., :2])
        varying[~varying] = differ(grouped[~varying])
        if varying.sum() < 3:
            raise ValueError(
                f"Only {varying.sum()} of the features vary between the samples compared, in "
                f"{self.labels}. Features are judged against one another, so pass at least 3 "
                "that vary, on axis 0; tdufe.categorical_regression can test a single one."
            )
        return varying

    def outliers(self, source: str, loadings: np.ndarray, pattern: np.ndarray) -> Selection:
        """Select outlying loadings, by the article's SD or the optimised one."""
        tested = self.varying()
        scan = scan_sd(loadings[tested]) if self.method == "optimized_sd" else None
        pvalues = (
            chi2_pvalues(loadings[tested] / scan.sd) if scan else article_pvalues(loadings[tested])
        )
        notes = []
        if is_baseline(pattern):
            notes = ["This component is only the baseline: it ranks features by their mean."]
        return self._selection(source, pvalues, tested, pattern, notes, scan=scan)

    def calibrated(
        self,
        source: str,
        fitter: Callable[[Standardised], Fitter],
        chosen: np.ndarray | None = None,
        strata: np.ndarray | None = None,
    ) -> Selection:
        """Run the calibrated test; `chosen` is the pattern asked for, if there is one."""
        if self.x[0].size < 4:
            raise ValueError(
                f"The calibrated test permutes the samples, and needs at least 4; x has "
                f"{self.labels}. Check that features are on axis 0, or add samples."
            )
        if chosen is not None and is_baseline(chosen):
            raise ValueError(
                f"{source.capitalize()} is only the baseline: it is nearly the same in every "
                "sample, so it measures each feature's mean, which the calibrated test removes. "
                "Choose a component that varies between samples, or give none."
            )
        tested = self.varying(strata)
        standardised = Standardised.of(
            self.matrix if tested.all() else self.matrix[tested],
            self.one_stratum if strata is None else strata,
        )
        pvalues, pattern = standardised.test(fitter(standardised), chosen)
        return self._selection(source, pvalues, tested, pattern, [])

    def refitter(self, fit: Callable[[np.ndarray, np.ndarray | None], np.ndarray]) -> Fitter:
        """Make a fitter that calls `fit` on the tensor without each fold in turn."""

        def fit_folds(folds: np.ndarray, near: np.ndarray | None) -> np.ndarray:
            all_folds = scattered(folds, self.varying(), -1)
            return np.stack([fit(self.x[all_folds != f], near) for f in range(folds.max() + 1)])

        return fit_folds

    def _selection(
        self,
        source: str,
        pvalues: np.ndarray,
        tested: np.ndarray,
        pattern: np.ndarray,
        notes: list[str],
        **details: Any,
    ) -> Selection:
        pattern, step = pattern_and_step(pattern.reshape(self.x.shape[1:]))
        return Selection(
            f"{self.method}, on {source}",
            self.fdr,
            self.labels,
            scattered(pvalues, tested, 1.0),
            tested,
            pattern,
            effect=self.matrix @ pattern.ravel() * tested * step * self.unit,
            n_missing=self.n_missing,
            notes=self.notes + notes,
            **details,
        )


def _without_gaps(array: np.ndarray, missing: str) -> tuple[np.ndarray, np.ndarray]:
    """Fill in means, or blank whole features: a feature of zeros is never tested."""
    matrix = array.reshape(len(array), -1).astype(float)
    gaps = np.isnan(matrix)
    n_missing = gaps.sum(axis=1)
    if missing == "drop":
        matrix[n_missing > 0] = 0
    else:
        means = np.nansum(matrix, axis=1) / np.maximum(matrix.shape[1] - n_missing, 1)
        np.copyto(matrix, means[:, None], where=gaps)
    return matrix.reshape(array.shape), n_missing


def checked_component(dec: Decomposition, component: Any) -> tuple[int, ...]:
    """Return one valid index for each sample axis of the core."""
    indices = one_per_axis(component, "component", "sample axes", dec.core.ndim - 1)
    for index, dim, size in zip(indices, dec.labels.dims[1:], dec.core.shape[1:], strict=True):
        require_integer(index, f"The component of {dim}, counted from 0,", 0, size - 1)
    if np.abs(dec.core[:, *indices]).max() <= 1e-13 * np.abs(dec.core).max():
        raise ValueError(
            f"Component {component} is zero in this data, so its vectors are arbitrary. "
            "Choose one with a large value in hosvd(x).core."
        )
    return tuple(map(int, indices))


def _select_feature_vector(data: Prepared, component: Any) -> Selection:
    if component is None:
        dec = hosvd(data.x, (1, *full_ranks(data.x.shape)[1:]))
        index, source = 0, "feature vector 0"
    else:
        dec = hosvd(data.x)
        dec.labels = data.labels
        component = checked_component(dec, component)
        index = int(np.abs(dec.core[:, *component]).argmax())
        source = f"feature vector {index}, the strongest for component {component}"
    pattern = multi_mode_dot(dec.core[index], dec.factors[1:])
    return data.outliers(source, dec.factors[0][:, index], pattern)


def _select_component(data: Prepared, component: Any) -> Selection:
    dec = hosvd(data.x)
    dec.labels = data.labels
    component = checked_component(dec, component)
    vectors = [factor[:, i] for factor, i in zip(dec.factors[1:], component, strict=True)]

    def fit(others: np.ndarray, near: np.ndarray | None) -> np.ndarray:
        factors = hosvd(others, (1, *full_ranks(others.shape)[1:])).factors[1:]
        refitted = [
            matching_vector(factor, index, None if near is None else vector)
            for factor, index, vector in zip(factors, component, vectors, strict=True)
        ]
        return reduce(np.kron, refitted)

    chosen = reduce(np.kron, vectors)
    return data.calibrated(f"component {component}", lambda _: data.refitter(fit), chosen)


def matching_vector(factor: np.ndarray, index: int, near: np.ndarray | None) -> np.ndarray:
    """Return column `index` of a refitted factor, or else the column most like `near`."""
    if near is None:
        return factor[:, min(index, factor.shape[1] - 1)]
    return factor[:, np.abs(near @ factor).argmax()]


def _select_pattern(data: Prepared, pattern: Any) -> Selection:
    if isinstance(pattern, xr.DataArray) and set(pattern.dims) <= set(data.labels.dims[1:]):
        pattern = _aligned(pattern, data.labels)
    values = in_safe_units(as_pattern(pattern, data.x.shape[1:]))[0].ravel()
    if np.ptp(values) <= 1e-13 * np.abs(values).max():
        raise ValueError("pattern is the same in every sample. Give one that tells samples apart.")
    values = unit_length(centred(values))
    if data.method != "calibrated":
        return data.outliers("the given pattern", data.matrix @ values, values)
    return data.calibrated("the given pattern", lambda _: _fixed(values), values)


def _aligned(pattern: xr.DataArray, labels: Labels) -> np.ndarray:
    """Match a labelled pattern to the samples by name, not by position."""
    for dim in map(str, pattern.dims):
        if dim in pattern.coords and dim in labels.coords:
            levels = labels.levels(labels.axis(dim))
            if absent := [level for level in levels if level not in pattern.indexes[dim]]:
                raise ValueError(f"pattern has no value for {dim} {absent[0]!r}. Add one.")
            pattern = pattern.sel({dim: levels})
    sizes = dict(zip(labels.dims[1:], labels.shape[1:], strict=True))
    return pattern.variable.set_dims(sizes | dict(pattern.sizes)).values


def _fixed(pattern: np.ndarray) -> Fitter:
    return lambda folds, near: np.tile(pattern, (folds.max() + 1, 1))


def _select_along(data: Prepared, along: str | int) -> Selection:
    if data.method != "calibrated":
        raise ValueError(f"along needs method='calibrated'. For {data.method!r}, give component.")
    factor, levels = data.labels.factor(along), data.labels.indicators(along)
    name = along if isinstance(along, str) else data.labels.dims[along]
    if levels.shape[1] < 2:
        raise ValueError(f"{name!r} has a single level. Choose a factor that varies.")
    fixed_axes = [
        axis
        for axis, dim in enumerate(data.labels.dims[1:])
        if dim != "replicate" and (factor == factor.take([0], axis)).all()
    ]
    samples = np.arange(factor.size).reshape(factor.shape)
    samples = np.moveaxis(samples, fixed_axes, range(len(fixed_axes)))
    strata = samples.reshape(int(np.prod(samples.shape[: len(fixed_axes)])), -1)

    def fitter(standardised: Standardised) -> Fitter:
        # Two levels leave nothing to fit.
        if levels.shape[1] == 2:
            return _fixed(levels[:, 1])
        return standardised.search(factor.shape, levels)

    return data.calibrated(f"the pattern along {name}", fitter, strata=strata)
