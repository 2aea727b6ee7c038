"""Taguchi and Turki's repair of the article's test: judge loadings by the null features' SD."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import ndtri

_N_BINS = 100
_SCAN_FDR = 0.01
_VALLEY = 90  # a valley is the lowest point within this many steps (20%) on either side


@dataclass(frozen=True, eq=False)
class SdScan:
    """Trial SDs, how uneven each leaves the P-value histogram, and the best of them."""

    trials: np.ndarray
    unevenness: np.ndarray
    sd: float


def scan_sd(loadings: np.ndarray) -> SdScan:
    """Find the SD that gives the unselected features the flattest histogram of P-values."""
    sizes = np.sort(np.abs(loadings))
    n = len(sizes)
    typical = np.median(sizes) / ndtri(0.75)
    if n < _N_BINS or typical <= 1e-12 * sizes[-1]:
        raise ValueError(
            f"The optimised SD needs {_N_BINS} or more varying features for its histogram, most "
            f"with a loading other than zero; there are {n}. Use method='calibrated'."
        )
    # Most features are null, so their SD is near the typical one.
    trials = typical * np.geomspace(0.4, 3, 1001)

    # Benjamini–Hochberg selects a feature at every SD below its `reach`.
    cutoffs = -ndtri(_SCAN_FDR * np.arange(n, 0, -1) / (2 * n))
    reach = np.maximum.accumulate(sizes / cutoffs)
    n_unselected = np.searchsorted(reach, trials, side="right")

    edges = np.outer(trials, ndtri(0.5 + np.arange(_N_BINS + 1) / (2 * _N_BINS)))
    below = np.searchsorted(sizes, edges.T).T
    counts = np.ma.masked_array(np.diff(below), mask=below[:, :-1] >= n_unselected[:, None])
    unevenness = counts.std(axis=1, ddof=1).filled(np.inf)
    # An SD that selects most features leaves a few nearly empty bins, which look flat.
    unevenness[n_unselected < n / 2] = np.inf
    # With many true features there is a second valley, where the SD is so large that they pass
    # for noise. So look beyond 1.5 typical SDs only as far as the first valley.
    nearby = sliding_window_view(np.pad(unevenness, _VALLEY, mode="edge"), 2 * _VALLEY + 1)
    first_valley = ((unevenness == nearby.min(axis=1)) & np.isfinite(unevenness)).argmax()
    plausible = trials <= max(1.5 * typical, trials[first_valley])
    return SdScan(trials, unevenness, float(trials[unevenness[plausible].argmin()]))
