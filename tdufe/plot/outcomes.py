"""Plots of a comparison of methods."""

import numpy as np
from matplotlib.axes import Axes

from tdufe._input.checks import require_choice, require_type
from tdufe.comparison import Comparison
from tdufe.plot import drawing

_MEASURES = {
    "tp": "true features selected",
    "fp": "null features selected",
    "fdr": "false discovery rate",
}


def confusion(result: Comparison, method: str, *, ax: Axes | None = None) -> Axes:
    """Plot one method's mean confusion matrix. The shading is each cell's share of its row."""
    require_type(result, Comparison, "tdufe.compare")
    require_choice(method, "method", result.summary.index)
    counts = result.summary.loc[method, ["tp", "fn", "fp", "tn"]].to_numpy(float).reshape(2, 2)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    ax = drawing.axes(ax, (3.6, 3))
    ax.imshow(shares, "Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.55 else "black"
        ax.text(column, row, f"{count:.2f}", ha="center", va="center", color=colour, size="large")
    drawing.name_ticks(ax.xaxis, ["selected", "left out"], "decision")
    drawing.name_ticks(ax.yaxis, ["true", "null"], "feature")
    ax.set_title(method, **drawing.literal())
    return ax


def comparison(result: Comparison, measure: str = "tp", *, ax: Axes | None = None) -> Axes:
    """Plot each method's mean "tp", "fp" or "fdr", with bars of two standard errors."""
    require_type(result, Comparison, "tdufe.compare")
    require_choice(measure, "measure", _MEASURES)
    summary = result.summary
    errors = 2 * summary[f"{measure}_se"].replace(np.inf, 0)
    ax = drawing.axes(ax)
    ax.barh(range(len(summary)), summary[measure], 0.6, xerr=errors, color=drawing.BLUE, capsize=3)
    drawing.name_ticks(ax.yaxis, summary.index, "method")
    ax.yaxis.set_inverted(True)
    ax.set_xlabel(f"{_MEASURES[measure]} (mean ± 2 SE)")
    return ax
