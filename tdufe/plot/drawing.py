"""Colours, and the strokes that several plots share."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import fontManager
from numpy.typing import ArrayLike

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#8C8C8C"
PALETTE = (BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "black")
_JAPANESE_FONTS = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "IPAexGothic")
_MOST_TICKS = 50


def axes(ax: Axes | None, size: tuple[float, float] = (5.6, 3.3)) -> Axes:
    if not isinstance(ax, Axes | None):
        raise TypeError("ax must be a single Matplotlib axes. From a grid, pick one: axes[0].")
    return plt.subplots(figsize=size, layout="constrained")[1] if ax is None else ax


def literal() -> dict[str, Any]:
    """Return text properties that draw a user's label as typed, dollar signs and kanji too."""
    return {"parse_math": False, "fontfamily": [*plt.rcParams["font.family"], *_japanese_font()]}


@cache
def _japanese_font() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return [name for name in _JAPANESE_FONTS if name in installed][:1]


def name_ticks(axis: Axis, names: Iterable, title: str, at: np.ndarray | None = None) -> None:
    """Write names `at` 0, 1, 2, …, thinned and turned so that they do not collide."""
    texts = [str(name) for name in names]
    step = -(-len(texts) // _MOST_TICKS)
    style = literal()
    if len(texts) > 15:
        style["fontsize"] = 7.5
    if axis.axis_name == "x" and len(texts) * max(map(len, texts)) > 26:  # type: ignore[attr-defined]
        style |= {"rotation": 90} if len(texts) > 10 else {"rotation": 35, "ha": "right"}
    axis.set_ticks(range(0, len(texts), step) if at is None else at[::step], texts[::step], **style)
    axis.set_label_text(title, **literal())


def signed_image(ax: Axes, values: np.ndarray, title: str) -> None:
    """Draw a matrix on a colour scale that is centred on zero."""
    limit = np.abs(np.ma.filled(values, 0)).max() or 1
    ax.set_facecolor(GREY)  # shows through missing values
    image = ax.imshow(values, "RdBu_r", vmin=-limit, vmax=limit, aspect="auto")
    ax.figure.colorbar(image, ax=ax, label=title)


def as_mask(mask: ArrayLike, length: int, name: str) -> np.ndarray:
    values = np.asarray(mask)
    if values.dtype != bool or values.shape != (length,):
        raise ValueError(
            f"{name} must be a boolean mask of the {length:,} features, such as sel.selected; "
            f"this has type {values.dtype} and shape {values.shape}."
        )
    return values


def dots(ax: Axes, x: np.ndarray, y: np.ndarray, marked: np.ndarray | None, label: str) -> None:
    """Draw a dot for each feature, with the `marked` ones set apart by shape and colour."""
    if marked is None:
        ax.plot(x, y, ".", color=BLUE, markersize=5)
        return
    ax.plot(x[~marked], y[~marked], ".", color=BLUE, markersize=5, label="others")
    ax.plot(x[marked], y[marked], "D", color=ORANGE, markersize=4, label=label)
    ax.legend()
