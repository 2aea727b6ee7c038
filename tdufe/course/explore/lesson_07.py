"""Explorers for lesson 07."""

import numpy as np
from matplotlib.axes import Axes

import tdufe
from tdufe import plot
from tdufe.course.explore.explorer import Explorer, tally


def signal() -> Explorer:
    """Vary the height of the signal and the number of features."""

    def draw(left: Axes, right: Axes, mu: float, n_features: int) -> str:
        sim = tdufe.simulate(n_features, mu=mu, seed=0)
        sel = tdufe.select(sim.x, "article")
        plot.pattern(sel, ax=left).set_title("what feature vector 0 measures")
        plot.feature_vector(tdufe.hosvd(sim.x, (1, 1, 1)), truth=sim.truth, ax=right)
        return f"μ = {mu:g}, N = {n_features:,}: {tally(sel, sim)}"

    return Explorer(
        draw,
        mu=("signal μ", [1, 1.5, 2, 2.5, 3, 3.5, 4, 5], 2),
        n_features=("features N", [50, 100, 300, 1000, 3000, 10_000, 20_000], 1000),
    )


def noise() -> Explorer:
    """Let the null features differ in their noise."""

    def draw(left: Axes, right: Axes, spread: float, seed: int) -> str:
        sim = tdufe.simulate(spread=spread, seed=seed)
        sel = tdufe.select(sim.x, "article")
        loadings = tdufe.hosvd(sim.x, (1, 1, 1)).factors[0][:, 0]
        plot.drawing.dots(
            left, sim.x.std(axis=(1, 2)), np.abs(loadings), sim.truth, "true features"
        )
        left.set(xlabel="the feature's SD", ylabel="|loading|")
        left.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
        plot.qq(sel, ax=right)
        return f"Spread {spread:g}: {tally(sel, sim)}"

    return Explorer(
        draw,
        spread=("spread of noise", [step / 20 for step in range(13)], 0.4),
        seed=("data set", range(1, 11), 1),
    )
