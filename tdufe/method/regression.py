"""The supervised comparison: one linear model and F test for each feature, as in lesson 05."""

import numpy as np
from scipy.special import fdtrc, stdtr

from tdufe.method.shrinkage import shrunk_variances


def sums_of_squares(rows: np.ndarray, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split each adjusted row's sum of squares: what `directions` explain, and the residual."""
    scores = rows @ directions
    explained, total = np.vecdot(scores, scores), np.vecdot(rows, rows)
    residual = total - explained
    return explained, np.where(residual > 1e-14 * total, residual, 0)


def f_test(
    explained: np.ndarray, residual: np.ndarray, df_model: int, df_residual: int, moderated: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Return each feature's P-value, F and variance of noise, and the df of those variances."""
    variances, df = residual / df_residual, float(df_residual)
    if moderated:
        variances, df = shrunk_variances(residual, df_residual)
    if moderated and df_model == 1:
        df = min(df, df_residual * len(residual))  # all that there are, as in limma's t test
    with np.errstate(divide="ignore", invalid="ignore"):
        f_values = explained / df_model / variances
    # Beyond this many degrees of freedom, SciPy 1.13 loses more digits than the tail gains.
    return fdtrc(df_model, min(df, 1e8), f_values), f_values, variances, df


def threshold_pvalues(
    effects: np.ndarray, errors: np.ndarray, df: float, min_effect: float
) -> np.ndarray:
    """Return the chance of an estimate this far from zero, if the true effect is `min_effect`."""
    sizes = np.abs(effects)
    errors = np.maximum(errors, 1e-100)
    return stdtr(df, (min_effect - sizes) / errors) + stdtr(df, (-min_effect - sizes) / errors)
