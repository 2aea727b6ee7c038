"""Explorers: a figure that is redrawn as its sliders move."""

from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any

import ipywidgets as widgets
import numpy as np
import tensorly as tl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import tdufe
from tdufe import plot
from tdufe.method.patterns import first_block


class Explorer:
    """Sliders above a two-panel figure. Where widgets cannot run, the figure shows alone.

    Each keyword gives a slider's label, its values and its first value. `draw` takes the two
    axes and those keywords, and returns a caption.
    """

    def __init__(self, draw: Callable[..., str], **sliders: tuple[str, Sequence, Any]) -> None:
        self._draw = draw
        self.sliders = {
            name: widgets.SelectionSlider(
                description=label,
                options=list(values),
                value=first,
                continuous_update=False,
                style={"description_width": "9em"},
                layout={"width": "28em"},
            )
            for name, (label, values, first) in sliders.items()
        }
        self.image = widgets.Image(format="png", layout={"max_width": "100%", "width": "800px"})
        self._box = widgets.VBox([*self.sliders.values(), self.image])
        for slider in self.sliders.values():
            slider.observe(self._redraw, "value")
        self._redraw()

    def _redraw(self, _change: object = None) -> None:
        # Fixed margins: a layout engine would double the time of a redraw.
        figure = Figure((8, 3.3), dpi=100, facecolor="white")
        figure.set_layout_engine("none")
        margins = {"left": 0.09, "right": 0.95, "bottom": 0.15, "top": 0.82, "wspace": 0.45}
        left, right = figure.subplots(1, 2, gridspec_kw=margins)
        settings = {name: slider.value for name, slider in self.sliders.items()}
        figure.suptitle(self._draw(left, right, **settings))
        buffer = BytesIO()
        figure.savefig(buffer, format="png")
        self.image.value = buffer.getvalue()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        static = {"image/png": bytes(self.image.value), "text/plain": "<figure with sliders>"}
        return self._box._repr_mimebundle_(**options) | static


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
        return f"At FDR {level:g}: {_tally(sel, sim)}"

    levels = [0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9]
    return Explorer(draw, level=("FDR level", levels, 0.05))


def signal() -> Explorer:
    """Vary the height of the signal and the number of features."""

    def draw(left: Axes, right: Axes, mu: float, n_features: int) -> str:
        sim = tdufe.simulate(n_features, mu=mu, seed=0)
        sel = tdufe.select(sim.x, "article")
        plot.pattern(sel, ax=left).set_title("what feature vector 0 measures")
        plot.feature_vector(tdufe.hosvd(sim.x, (1, 1, 1)), truth=sim.truth, ax=right)
        return f"μ = {mu:g}, N = {n_features:,}: {_tally(sel, sim)}"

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
        return f"Spread {spread:g}: {_tally(sel, sim)}"

    return Explorer(
        draw,
        spread=("spread of noise", [step / 20 for step in range(13)], 0.4),
        seed=("data set", range(1, 11), 1),
    )


def _tally(sel: tdufe.Selection, sim: tdufe.Simulation) -> str:
    true, false = np.sum(sel.selected & sim.truth), np.sum(sel.selected & ~sim.truth)
    return f"{true} true and {false} null features selected"
