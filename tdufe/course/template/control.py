"""Lesson 11's control: the same samples, each left whole, with their labels dealt again."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from tdufe._input.design import Design
from tdufe._progress import progress
from tdufe.calibrated.permute import shuffles
from tdufe.course.template.settings import Settings
from tdufe.method.patterns import adjusted

_N_CANDIDATES = 2000


def dealt_copies(x: xr.DataArray, settings: Settings, most: int = 20) -> Iterator[xr.DataArray]:
    """Yield copies of `x` in which whole samples have changed labels at random.

    They change within the groups that are allowed for. Where that alters nothing, as for an
    interaction, they change freely. Either way, the effects that are allowed for stay in place.
    """
    if (design := settings.design) is None:
        return
    orders = _dealings(design, design.strata, most) or _dealings(design, 0 * design.strata, most)
    rest = adjusted(x.values, design.nuisance)
    for order in progress(orders, "dealing"):
        yield x.copy(data=x.values - rest + rest[:, np.argsort(order)])


def _dealings(design: Design, strata: np.ndarray, most: int) -> list[np.ndarray]:
    """Return distinct orders of the labels, none sharing over half its variance with the real."""

    def likeness(one: np.ndarray, other: np.ndarray) -> float:
        overlaps = design.directions[one].T @ design.directions[other]
        return round(np.sum(overlaps**2) / len(overlaps), 9)

    real = np.arange(len(strata))
    orders: list[np.ndarray] = []
    for order in shuffles(strata, _N_CANDIDATES):
        if likeness(order, real) <= 0.5 and all(likeness(order, old) < 1 for old in orders):
            orders.append(order)
        if len(orders) == most:
            break
    return orders
