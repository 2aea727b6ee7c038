"""Plots of values over the samples."""

from functools import reduce
from itertools import cycle, product

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from tdufe._input.checks import Tensor, as_tensor, require_choice
from tdufe._input.design import as_pattern
from tdufe._input.labels import Labels
from tdufe._input.variables import Variable, are_missing, named_variable
from tdufe.decomposition import Decomposition
from tdufe.method.patterns import centred
from tdufe.plot import drawing
from tdufe.results import Selection


def pattern(values: Selection | Tensor, *, by: str | None = None, ax: Axes | None = None) -> Axes:
    """Plot the pattern that a selection tested, or any array with one number for each sample.

    The samples are ordered and coloured `by` a sample axis or a column of the sheet. By default
    that is the one which the pattern follows, if `find_patterns` named one.
    """
    if isinstance(values, Decomposition):
        raise TypeError("For a decomposition, use plot.sample_vector or plot.core_slice.")
    if not isinstance(values, Selection):
        array = as_pattern(np.atleast_1d(values), np.shape(values) or (1,))
        labels, title = Labels.of(_as_one_feature(values), (1, *array.shape)), "value"
    elif values.pattern is None:
        raise ValueError("A test of several unnamed columns has no one pattern. Use plot.heatmap.")
    else:
        array, labels, title = values.pattern, values.labels, "pattern"
        by = by or values.follows
    if by is not None:
        return _pattern_by(drawing.axes(ax, (7, 3.3)), array.ravel(), labels, by, title)
    ax = drawing.axes(ax, (4.4, 3.3) if array.ndim > 1 else (7, 3.3))
    if array.ndim == 1:
        ax.bar(range(len(array)), array, color=drawing.BLUE)
        drawing.name_ticks(ax.xaxis, labels.levels(1), labels.dims[1])
        ax.set_ylabel(title)
        return ax
    drawing.signed_image(ax, array.reshape(len(array), -1), title)
    drawing.name_ticks(ax.yaxis, labels.levels(1), labels.dims[1])
    drawing.name_ticks(ax.xaxis, labels.sample_names(first_axis=2), ", ".join(labels.dims[2:]))
    return ax


def heatmap(
    x: Tensor,
    features: ArrayLike | None = None,
    *,
    centre: bool = True,
    label: str | None = None,
    by: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot features as rows and samples as columns. Missing values are grey.

    Parameters
    ----------
    features
        Row numbers in the order to draw them, or a boolean mask. By default the first 30.
    centre
        Subtract each feature's mean.
    label
        An annotation of the features to name the rows by, such as "symbol".
    by
        A sample axis or a column of the sheet, to order the samples by and to name them after.
    """
    array = as_tensor(x)
    labels = Labels.of(x, array.shape)
    rows = _row_numbers(features, len(array))
    values = np.ma.masked_invalid(array[rows].reshape(len(rows), -1).astype(float))
    annotations = labels.features().iloc[rows]
    names = list(annotations.index)
    if label is not None:
        require_choice(label, "annotation", annotations.columns)
        names = [text or name for text, name in zip(annotations[label], names, strict=True)]
    ax = drawing.axes(ax, (7, 2.5 + 0.1 * min(len(rows), 50)))
    if by is not None:
        groups, _ = _groups(labels, by)
        values = values[:, np.concatenate(list(groups.values()))]
    drawing.signed_image(
        ax, centred(values) if centre else values, "value − feature's mean" if centre else "value"
    )
    drawing.name_ticks(ax.yaxis, names, label or labels.dims[0])
    if by is None:
        drawing.name_ticks(ax.xaxis, labels.sample_names(), ", ".join(labels.dims[1:]))
    else:
        _name_groups(ax, groups, by)
    return ax


def _groups(labels: Labels, by: str) -> tuple[dict[str, np.ndarray], np.ndarray | None]:
    """Return each level's samples, in order; and the values, if `by` is a measurement."""
    is_one = by in labels.factor_names() or ":" not in by
    names = [labels.factor_name(name) for name in ([by] if is_one else by.split(":"))]
    known = ~np.any([are_missing(labels.per_sample(name)) for name in names], axis=0)
    kind = None if is_one else "groups"
    variables = [named_variable(labels, name, kind, samples=known) for name in names]
    samples, unknown = np.flatnonzero(known), {"not known": np.flatnonzero(~known)}
    unknown = {} if known.all() else unknown
    if not variables[0].levels:
        numbers = np.full(len(known), np.nan)
        numbers[known] = variables[0].columns[0]
        return {"from low to high": np.argsort(numbers)[: known.sum()]} | unknown, numbers
    codes = reduce(Variable.times, variables).codes
    cells = enumerate(product(*(variable.levels for variable in variables)))
    groups = {", ".join(cell): samples[codes == code] for code, cell in cells if code in codes}
    return groups | unknown, None


def _name_groups(ax: Axes, groups: dict[str, np.ndarray], by: str) -> None:
    sizes = np.array([len(samples) for samples in groups.values()])
    ends = np.cumsum(sizes) - 0.5
    for end in ends[:-1]:
        ax.axvline(end, color="black", linewidth=0.8)
    drawing.name_ticks(ax.xaxis, groups, f"samples, by {by}", ends - sizes / 2)


def _pattern_by(ax: Axes, values: np.ndarray, labels: Labels, by: str, title: str) -> Axes:
    groups, numbers = _groups(labels, by)
    ax.set_ylabel(title)
    if numbers is not None:
        ax.scatter(numbers, values, c=numbers, cmap="viridis")
        ax.set_xlabel(by, **drawing.literal())
        return ax
    order = np.concatenate(list(groups.values()))
    colours = [c for c, samples in zip(cycle(drawing.PALETTE), groups.values()) for _ in samples]
    ax.bar(range(len(order)), values[order], color=colours)
    _name_groups(ax, groups, by)
    return ax


def _as_one_feature(values: Tensor) -> xr.DataArray | None:
    """Give labelled values a feature axis, so that they are labelled as any tensor is."""
    if isinstance(values, pd.DataFrame):
        # The columns may bear the index's name, as they do in a table of correlations.
        rows, columns = str(values.index.name or "row"), f"{values.columns.name or 'column'} "
        values = xr.DataArray(values, dims=(rows, columns))
    return values.expand_dims("_") if isinstance(values, xr.DataArray) else None


def _row_numbers(features: ArrayLike | None, n_features: int) -> np.ndarray:
    rows = np.arange(min(30, n_features)) if features is None else np.atleast_1d(features)
    if rows.dtype == bool:
        rows = np.flatnonzero(drawing.as_mask(rows, n_features, "features"))
    if not rows.size:
        raise ValueError("There are no features to draw. Try np.argsort(sel.pvalues)[:30].")
    if (
        rows.ndim > 1
        or rows.dtype.kind not in "iu"
        or not 0 <= rows.min() <= rows.max() < n_features
    ):
        raise ValueError(f"features must be a mask, or row numbers from 0 to {n_features - 1}.")
    return rows
