"""Explorers for lesson 03."""

import numpy as np
from matplotlib.axes import Axes

import tdufe
from tdufe import plot
from tdufe.course.explore.explorer import Explorer


def core() -> Explorer:
    """Go from a pair of sample vectors, through the core, to a feature vector."""
    sim = tdufe.article_data()
    dec = tdufe.hosvd(sim.x, (10, 6, 6))

    def draw(left: Axes, right: Axes, j: int, k: int) -> str:
        best = int(np.abs(dec.core[:, j, k]).argmax())
        plot.core(dec, (j, k), ax=left).set_ylim(0, 25)
        plot.feature_vector(dec, best, truth=sim.truth, ax=right).set_ylim(-0.2, 0.2)
        return f"Component ({j}, {k}) goes with feature vector {best}"

    return Explorer(draw, j=("j vector", range(6), 0), k=("k vector", range(6), 0))
