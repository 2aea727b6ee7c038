"""Plots of values over the samples."""

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from tdufe._input.checks import Tensor, as_tensor, require_choice
from tdufe._input.design import as_pattern
from tdufe._input.labels import Labels
from tdufe.decomposition import Decomposition
from tdufe.method.patterns import centred
from tdufe.plot import drawing
from tdufe.results import Selection


def pattern(values: Selection | Tensor, *, ax: Axes | None = None) -> Axes:
    """Plot the pattern that a selection tested, or any array with one number for each sample."""
    if isinstance(values, Decomposition):
        raise TypeError("For a decomposition, use plot.sample_vector or plot.core_slice.")
    if not isinstance(values, Selection):
        array = as_pattern(np.atleast_1d(values), np.shape(values) or (1,))
        labels, title = Labels.of(_as_one_feature(values), (1, *array.shape)), "value"
    elif values.pattern is None:
        raise ValueError("A regression on several columns has no one pattern. Use plot.heatmap.")
    else:
        array, labels, title = values.pattern, values.labels, "pattern"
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
    drawing.signed_image(
        ax, centred(values) if centre else values, "value − feature's mean" if centre else "value"
    )
    drawing.name_ticks(ax.yaxis, names, label or labels.dims[0])
    drawing.name_ticks(ax.xaxis, labels.sample_names(), ", ".join(labels.dims[1:]))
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
