"""From statistics to P-values, and from P-values to q-values."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial import Chebyshev
from numpy.typing import ArrayLike
from scipy.special import erfc, fdtrc, fdtri, ndtri

from tdufe._input.checks import as_numbers

_N_BINS = 100
_SCAN_FDR = 0.01
_VALLEY = 90  # a valley is the lowest point within this many steps (20%) on either side


def benjamini_hochberg(pvalues: ArrayLike) -> np.ndarray:
    """Return q-values: for each P-value, the lowest false discovery rate that selects it.

    Examples
    --------
    >>> benjamini_hochberg([0.01, 0.04, 0.03, 0.8]).round(3)
    array([0.04 , 0.053, 0.053, 0.8  ])
    """
    values = as_numbers(pvalues, "pvalues")
    if values.ndim != 1 or not ((values >= 0) & (values <= 1)).all():
        raise ValueError(
            "pvalues must be a vector of numbers from 0 to 1, none of them missing. "
            "Give P = 1 to a feature that could not be tested."
        )
    order = np.argsort(values)[::-1]
    qvalues = np.empty(len(values))
    ranks = np.arange(len(values), 0, -1)
    qvalues[order] = np.minimum.accumulate(values[order] * (len(values) / ranks))
    return qvalues


def chi2_pvalues(z: np.ndarray) -> np.ndarray:
    """Return the upper tail of χ² with one degree of freedom at z²."""
    return erfc(np.abs(z) / np.sqrt(2))


def f_pvalues(f: np.ndarray, df_model: int, df_residual: float) -> np.ndarray:
    """Return the upper tail of the F distribution."""
    if len(f) < 4000:
        return fdtrc(df_model, df_residual, f)
    # That tail is most of a regression's time. Down to P = 0.02 it is so smooth in √F that a
    # polynomial gives it to 13 decimals, which its last coefficients confirm.
    edge = fdtri(df_model, df_residual, 0.98)
    bulk = Chebyshev.interpolate(lambda t: fdtrc(df_model, df_residual, t**2), 35, [0, edge**0.5])
    exact = (f > edge) | (np.abs(bulk.coef[-3:]).max() > 1e-14)
    pvalues = np.minimum(bulk(np.sqrt(np.minimum(f, edge))), 1)
    pvalues[exact] = fdtrc(df_model, df_residual, f[exact])
    return pvalues


def article_pvalues(loadings: np.ndarray) -> np.ndarray:
    """Judge each loading by the mean and SD of them all."""
    sd = loadings.std(ddof=1)
    if sd <= 1e-12 * np.abs(loadings).max():
        return np.ones(len(loadings))
    return chi2_pvalues((loadings - loadings.mean()) / sd)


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
