"""Explorers for lesson 12."""

import numpy as np
from matplotlib.axes import Axes

from tdufe.course.explore.explorer import Explorer
from tdufe.method.patterns import centred


def rotation() -> Explorer:
    """Turn the first two sample vectors of the lesson's table with two causes."""
    drug, day = np.repeat([1, -1], 18) / 6, np.repeat([1, -1, 1, -1], [10, 8, 8, 10]) / 6
    table = np.random.default_rng(0).normal(size=(1000, 36))
    for first, cause in (0, drug), (150, day):
        table[first : first + 150] += np.outer(np.linspace(-12, 12, 150), cause)
    vectors = np.linalg.svd(centred(table), full_matrices=False)[2][:2]
    vectors *= np.sign(vectors @ drug)[:, None]

    def draw(left: Axes, right: Axes, angle: int) -> str:
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        patterns = np.array([[cos, sin], [-sin, cos]]) @ vectors
        scores = table @ patterns.T
        left.plot(*scores[300:].T, ".", color="grey", markersize=2)
        left.plot(*scores[:150].T, ".", color="C0", markersize=4, label="drug")
        left.plot(*scores[150:300].T, "x", color="C1", markersize=3, label="day")
        left.axhline(0, color="black", linewidth=0.6)
        left.axvline(0, color="black", linewidth=0.6)
        left.set(xlim=(-15, 15), ylim=(-15, 15), aspect=1)
        left.set(xlabel="score on the first pattern", ylabel="score on the second")
        left.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2, frameon=False)
        right.bar(range(36), patterns[0], color="grey")
        right.axvline(17.5, color="black", linewidth=0.8)
        right.set(title="the first pattern", xlabel="sample (0 to 17 had the drug)")
        right.set(ylabel="entry", ylim=(-0.3, 0.3))
        return (
            f"At {angle}°: sum of squared scores {np.sum(scores**2):,.0f}; "
            f"sum of fourth powers {np.sum(scores**4):,.0f}"
        )

    return Explorer(draw, angle=("angle in degrees", range(0, 91, 3), 0))
