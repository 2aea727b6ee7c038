"""Plots of P-values. Each takes a selection, and all but `sd_scan` also take a plain vector."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from tdufe._input.checks import require_fdr, require_integer
from tdufe.plot import drawing
from tdufe.plot.drawing import BLUE, GREY, ORANGE
from tdufe.results import Selection, benjamini_hochberg


def pvalue_histogram(pvalues: Selection | ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot a histogram, with the flat level that null features would give."""
    values = _ascending(pvalues)
    ax = drawing.axes(ax)
    ax.hist(values, bins=20, range=(0, 1), color=BLUE, edgecolor="white")
    ax.axhline(len(values) / 20, color="black", linestyle="--", label="if all were null")
    ax.set(xlabel="P-value", ylabel="features")
    ax.margins(y=0.2)
    ax.legend(loc="upper right")
    return ax


def qq(pvalues: Selection | ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot sorted P-values against those expected of null features, as −log₁₀ P."""
    values = _ascending(pvalues)
    expected = -np.log10((np.arange(len(values)) + 0.5) / len(values))
    ax = drawing.axes(ax)
    ax.plot(expected, -np.log10(np.maximum(values, 1e-300)), ".", color=BLUE)
    ax.plot([0, expected[0]], [0, expected[0]], "--", color="black", label="if all were null")
    ax.set(xlabel="expected −log₁₀ P", ylabel="observed −log₁₀ P")
    ax.legend()
    return ax


def bh_line(
    pvalues: Selection | ArrayLike,
    fdr: float | None = None,
    *,
    n_shown: int = 25,
    ax: Axes | None = None,
) -> Axes:
    """Plot the smallest P-values by rank, with the line for `fdr` (the selection's, or 0.05)."""
    values = _ascending(pvalues)
    if fdr is None:
        fdr = pvalues.fdr if isinstance(pvalues, Selection) else 0.05
    require_fdr(fdr)
    require_integer(n_shown, "n_shown", 1)
    ranks = np.arange(1, len(values) + 1)[:n_shown]
    selected = (benjamini_hochberg(values) < fdr)[:n_shown]
    ax = drawing.axes(ax)
    ax.plot(ranks, fdr * ranks / len(values), "--", color="black", label=f"{fdr:g} × rank / N")
    drawing.dots(ax, ranks, np.maximum(values[:n_shown], 1e-300), selected, "selected")
    ax.set(xlabel="rank", ylabel="P-value", yscale="log")
    return ax


def sd_scan(selection: Selection, *, ax: Axes | None = None) -> Axes:
    """Plot how uneven the P-value histogram is at each trial SD, and mark the SD chosen."""
    scan = getattr(selection, "scan", None)
    if scan is None:
        raise ValueError("There is no scan to draw. Pass the result of select(x, 'optimized_sd').")
    ax = drawing.axes(ax)
    ax.plot(scan.trials, scan.unevenness, color=GREY)
    ax.axvline(scan.sd, color=ORANGE, linestyle="--", label=f"chosen SD, {scan.sd:.3g}")
    ax.set(xlabel="trial SD", ylabel="SD of the bin counts", ylim=0)
    ax.legend()
    return ax


def _ascending(pvalues: Selection | ArrayLike) -> np.ndarray:
    values = pvalues.pvalues[pvalues.tested] if isinstance(pvalues, Selection) else pvalues
    if not benjamini_hochberg(values).size:
        raise ValueError("There are no P-values to draw. Test at least one feature that varies.")
    return np.sort(np.asarray(values, dtype=float))
