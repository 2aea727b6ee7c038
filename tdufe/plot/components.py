"""Plots of a HOSVD."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from tdufe._input.checks import require_integer, require_type
from tdufe.decomposition import Decomposition
from tdufe.plot import drawing
from tdufe.plot.drawing import BLUE, GREY, ORANGE


def sample_vector(
    dec: Decomposition,
    axis: int | str,
    component: int = 0,
    *,
    halves: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Plot one vector of a sample axis; with `halves`, mark the axis's halves and their means."""
    require_type(dec, Decomposition, "tdufe.hosvd")
    axis = dec.labels.axis(axis)
    if axis == 0:
        raise ValueError("Axis 0 holds the features. Use tdufe.plot.feature_vector for it.")
    vector = _vector(dec, axis, component)
    ax = drawing.axes(ax)
    levels = np.arange(len(vector))
    ax.axhline(0, color=GREY, linewidth=0.8)
    if halves and len(vector) > 1:
        first, second = np.split(levels, [len(vector) // 2])
        for half, marker, colour, name in (
            (first, "D", ORANGE, "first"),
            (second, "o", BLUE, "second"),
        ):
            ax.plot(half, vector[half], marker, color=colour, label=f"{name} half")
            ax.hlines(vector[half].mean(), half[0] - 0.3, half[-1] + 0.3, colour, "dashed")
        ax.legend()
    else:
        ax.bar(levels, vector, color=BLUE, width=0.6)
    drawing.name_ticks(ax.xaxis, dec.labels.levels(axis), dec.labels.dims[axis])
    ax.set_ylabel(f"entry of vector {component}")
    return ax


def feature_vector(
    dec: Decomposition,
    component: int = 0,
    *,
    truth: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot every feature's loading on one feature vector, marking those in the mask `truth`."""
    require_type(dec, Decomposition, "tdufe.hosvd")
    vector = _vector(dec, 0, component)
    marked = None if truth is None else drawing.as_mask(truth, len(vector), "truth")
    ax = drawing.axes(ax)
    ax.axhline(0, color=GREY, linewidth=0.8)
    drawing.dots(ax, np.arange(len(vector)), vector, marked, "true features")
    ax.set(xlabel="feature", ylabel=f"loading on feature vector {component}")
    return ax


def core(dec: Decomposition, component: Sequence[int] | int, *, ax: Axes | None = None) -> Axes:
    """Plot the core's sizes along the feature axis, for one vector of each sample axis."""
    require_type(dec, Decomposition, "tdufe.hosvd")
    indices = dec.checked_component(component)
    sizes = np.abs(dec.core[:, *indices])
    ax = drawing.axes(ax)
    ax.bar(range(len(sizes)), sizes, color=[ORANGE if s == sizes.max() else BLUE for s in sizes])
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True))
    ax.set(xlabel="feature vector", ylabel=f"|core[:, {', '.join(map(str, indices))}]|")
    return ax


def core_slice(dec: Decomposition, component: int = 0, *, ax: Axes | None = None) -> Axes:
    """Plot the core's values for one feature vector, over all the sample vectors."""
    require_type(dec, Decomposition, "tdufe.hosvd")
    _vector(dec, 0, component)
    values, dims = dec.core[component], dec.labels.dims
    ax = drawing.axes(ax, (4.4, 3.3))
    drawing.signed_image(ax, values.reshape(len(values), -1), f"core[{component}]")
    drawing.name_ticks(ax.yaxis, range(len(values)), f"{dims[1]} vector")
    columns = [",".join(map(str, index)) for index in np.ndindex(values.shape[1:])]
    drawing.name_ticks(ax.xaxis, columns, f"{', '.join(dims[2:])} vector" if dims[2:] else "")
    return ax


def _vector(dec: Decomposition, axis: int, component: int) -> np.ndarray:
    require_integer(component, "component, counted from 0,", 0, dec.rank[axis] - 1)
    return dec.factors[axis][:, component]
