"""Explorers for lesson 02."""

import numpy as np
import tensorly as tl
from matplotlib.axes import Axes

import tdufe
from tdufe import plot
from tdufe.course.explore.explorer import Explorer
from tdufe.method.patterns import first_block


def rank() -> Explorer:
    """Rebuild a true feature from a truncated HOSVD."""
    sim = tdufe.article_data()
    signal = 2.0 * np.multiply.outer(sim.truth, first_block((6, 6)))

    def draw(left: Axes, right: Axes, features: int, samples: int) -> str:
        rebuilt = tl.tucker_to_tensor(tdufe.hosvd(sim.x, (features, samples, samples)))
        plot.pattern(sim.x[0], ax=left).set_title("feature 0, as measured")
        plot.pattern(rebuilt[0], ax=right).set_title("feature 0, rebuilt")
        right.images[0].set_clim(left.images[0].get_clim())
        to_data, to_signal = (np.linalg.norm(rebuilt - target) for target in (sim.x, signal))
        return (
            f"Rank ({features}, {samples}, {samples}): distance to the data {to_data:.0f}, "
            f"to the noise-free signal {to_signal:.0f}"
        )

    return Explorer(
        draw, features=("feature rank", range(1, 37), 1), samples=("j and k rank", range(1, 7), 1)
    )
