"""The overview of what `find_patterns` found."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from tdufe._input.checks import require_type
from tdufe.discovery import Patterns
from tdufe.plot import drawing


def patterns(found: Patterns, *, ax: Axes | None = None) -> Axes:
    """Plot how much of each pattern each column explains. A frame marks the column it follows."""
    require_type(found, Patterns, "tdufe.find_patterns")
    shares, names = found.explained.to_numpy(), list(found.explained.columns)
    ax = drawing.axes(ax, (min(4 + 0.6 * len(names), 11), 1.9 + 0.22 * len(found)))
    if not shares.size:
        lack = "No column to compare with" if found else "No pattern was found"
        ax.text(0.5, 0.5, lack, ha="center", va="center")
        ax.set_axis_off()
        return ax
    image = ax.imshow(shares, "Blues", vmin=0, vmax=1, aspect="auto")
    ax.figure.colorbar(image, ax=ax, label="share of the pattern explained (R²)")
    for (row, column), share in np.ndenumerate(shares):
        is_followed = found[row].follows == names[column]
        if is_followed:
            corner = column - 0.47, row - 0.45
            ax.add_patch(Rectangle(corner, 0.94, 0.9, fill=False, color=drawing.ORANGE, lw=2))
        if is_followed or share >= 0.3:
            colour = "white" if share > 0.55 else "black"
            ax.text(column, row, f"{share:.2f}", ha="center", va="center", color=colour, size=8)
    drawing.name_ticks(ax.xaxis, names, "column (framed: the pattern follows it)")
    drawing.name_ticks(ax.yaxis, range(len(found)), "pattern")
    return ax
