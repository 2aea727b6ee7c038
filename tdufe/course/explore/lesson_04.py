"""Explorers for lesson 04."""

import numpy as np
from matplotlib.axes import Axes

import tdufe
from tdufe.course.explore.explorer import Explorer, tally


def fdr() -> Explorer:
    """See what a more lenient false discovery rate lets in."""
    sim = tdufe.article_data()

    def draw(left: Axes, right: Axes, level: float) -> str:
        sel = tdufe.select(sim.x, "article", fdr=level)
        ranks = np.arange(1, 26)
        left.plot(ranks, np.sort(sel.qvalues)[:25], ".")
        left.axhline(level, color="black", linestyle="--", label="FDR level")
        left.set(xlabel="rank", ylabel="q-value", ylim=(-0.03, 1))
        left.legend(loc="upper left")
        counts = np.sum(sel.selected & sim.truth), np.sum(sel.selected & ~sim.truth)
        right.bar(["true", "null"], counts, color=["C1", "C0"])
        right.set(xlabel="kind of feature", ylabel="selected", ylim=(0, max(12, *counts)))
        return f"At FDR {level:g}: {tally(sel, sim)}"

    levels = [0.0001, 0.001, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9]
    return Explorer(draw, level=("FDR level", levels, 0.05))
