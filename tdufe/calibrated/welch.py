"""A guard for groups that differ in noise.

Relabelling evens out the groups' noise, so its null is too narrow for them. Then each feature
must also pass a moderated Welch test, which gives each group its own noise.
"""

import numpy as np
from scipy.special import fdtrc

from tdufe.method.regression import sums_of_squares
from tdufe.method.shrinkage import shrunk_variances


def needs_welch(
    rows: np.ndarray, directions: np.ndarray, nuisance: np.ndarray, copies: np.ndarray
) -> bool:
    """Tell whether the noise goes with the design more than it does with nearly any relabelling."""
    some = rows[:: 1 + len(rows) // 5000]
    ours, *theirs = (_imbalance(some, design, nuisance) for design in (directions, *copies[:40]))
    return bool(ours > np.quantile(theirs, 0.95) + 1e-9)


def welch_pvalues(rows: np.ndarray, directions: np.ndarray, nuisance: np.ndarray) -> np.ndarray:
    """Weigh each sample's noise as the design weighs the sample. For two groups, it is Welch's."""
    model, squares, freedom = _squared_residuals(rows, directions, nuisance)
    weights = (np.vecdot(directions, directions) + 1e-9) * (freedom > 1e-9)
    weights /= weights.sum()
    shares = weights / np.maximum(freedom, 1e-9)
    # Satterthwaite's degrees of freedom, for equal noise; the prior's allow for the rest.
    df = 1 / (shares**2 @ (2 * freedom - 1) + np.sum((model.T * shares @ model) ** 2))
    variances, df = shrunk_variances(df * squares @ weights, df)
    explained, _ = sums_of_squares(rows, directions)
    return fdtrc(directions.shape[1], df, explained / directions.shape[1] / variances)


def _squared_residuals(
    rows: np.ndarray, directions: np.ndarray, nuisance: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the model's basis, each value's own estimate of noise, and each sample's freedom."""
    n_samples = len(directions)
    model = np.column_stack([np.full(n_samples, n_samples**-0.5), nuisance, directions])
    freedom = 1 - np.vecdot(model, model)
    residuals = rows - rows @ directions @ directions.T
    return model, residuals**2 / np.maximum(freedom, 1e-9), freedom


def _imbalance(rows: np.ndarray, directions: np.ndarray, nuisance: np.ndarray) -> float:
    """Measure how well the design explains which samples are noisy."""
    _, squares, freedom = _squared_residuals(rows, directions, nuisance)
    noise = np.mean(squares / np.maximum(squares.mean(axis=1, keepdims=True), 1e-300), axis=0)
    return np.sum((np.where(freedom > 1e-9, noise - 1, 0) @ directions) ** 2)
