"""Let features borrow strength from one another to estimate their noise (empirical Bayes)."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, polygamma

_MOST_DF = 1e12  # stands for infinity


def variance_prior(sums_of_squares: np.ndarray, df: float) -> tuple[float, float]:
    """Return the features' common variance, and how many degrees of freedom it is worth.

    The more the log variances scatter beyond what chance explains, the less it is worth.
    """
    variances = sums_of_squares / df
    if len(variances) < 2 or not variances.any():
        return 0.0, 0.0
    # Ties give variances of zero. They are evidence of scatter, so floor them, as limma does.
    typical = np.median(variances) or variances.mean()
    variances = np.maximum(variances, 1e-5 * typical)
    logs = np.log(variances)
    excess = logs.var(ddof=1) - polygamma(1, df / 2)
    if excess <= polygamma(1, _MOST_DF / 2):
        return variances.mean(), _MOST_DF
    prior_df = brentq(lambda d: polygamma(1, d / 2) - excess, 1e-6, _MOST_DF, maxiter=200)
    return np.exp(logs.mean() - _log_bias(df) + _log_bias(prior_df)), prior_df


def shrunk_variances(sums_of_squares: np.ndarray, df: float) -> tuple[np.ndarray, float]:
    """Pull each feature's variance towards the common one; also return the df of the result."""
    prior, prior_df = variance_prior(sums_of_squares, df)
    variances = (prior_df * prior + sums_of_squares) / (prior_df + df)
    return variances, df + prior_df


def _log_bias(df: float) -> float:
    """Return the mean of log(χ² / df)."""
    return digamma(df / 2) - np.log(df / 2)
