"""Let features borrow strength from one another to estimate their noise (empirical Bayes)."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, polygamma

_MOST_DF = 1e6


def shrunk_variances(sums_of_squares: np.ndarray, df: int) -> tuple[np.ndarray, float]:
    """Pull each feature's variance towards the common one; also return the df that this gains.

    The more the log variances scatter beyond what chance explains, the weaker is the pull.
    """
    logs = np.log(sums_of_squares[sums_of_squares > 0] / df)
    if len(logs) < 3:
        return sums_of_squares / df, 0.0
    excess = logs.var(ddof=1) - polygamma(1, df / 2)
    prior_df = _MOST_DF
    if excess > polygamma(1, _MOST_DF / 2):
        prior_df = brentq(lambda d: polygamma(1, d / 2) - excess, 1e-6, _MOST_DF)
    prior = np.exp(logs.mean() - _log_bias(df) + _log_bias(prior_df))
    return (prior_df * prior + sums_of_squares) / (prior_df + df), prior_df


def _log_bias(df: float) -> float:
    """Return the mean of log(χ² / df)."""
    return digamma(df / 2) - np.log(df / 2)
