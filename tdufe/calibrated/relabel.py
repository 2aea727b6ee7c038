"""Test a design by relabelling whole samples, in the same way for every feature.

Nothing is fitted across features. So whatever makes them move together is in the null as well.
"""

import numpy as np
from scipy.stats import rankdata

from tdufe.calibrated.permute import are_clear, distinct_copies, pooled_pvalues, shuffles
from tdufe.method.patterns import degrees_of_freedom
from tdufe.method.regression import sums_of_squares
from tdufe.method.shrinkage import variance_prior


def relabelled_designs(
    directions: np.ndarray, nuisance: np.ndarray, strata: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return copies that are unlike the design, and rivals that are any other labellings.

    Samples are relabelled within `strata`, or freely if those leave too little room.
    """
    orders = shuffles(strata)
    copies = distinct_copies(directions, nuisance, orders)
    if len(copies) < 3:
        free = distinct_copies(directions, nuisance, free_orders := shuffles(0 * strata))
        if len(free) > len(copies):
            copies, orders = free, free_orders
    return copies, distinct_copies(directions, nuisance, orders, unlike=False)


def relabelling_test(
    rows: np.ndarray,
    directions: np.ndarray,
    nuisance: np.ndarray,
    copies: np.ndarray,
    rivals: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the P-value and the moderated F of each adjusted row."""
    df_model = directions.shape[1]
    df_total = degrees_of_freedom(nuisance)
    explained, residual = sums_of_squares(rows, directions)
    prior, prior_df = variance_prior(residual, df_total - df_model)
    # On this scale, which no relabelling changes, a feature's score ranks as its moderated F does.
    scale = np.maximum(prior_df * prior + explained + residual, 1e-300) / (prior_df + df_total)
    z = rows / np.sqrt(scale)[:, None]
    scores = np.sqrt(explained / scale)
    # No q-value may be below the chance that a relabelling gives as convincing a list.
    floor = _chance_of_a_list(scores, _null_scores(z, rivals)) * rankdata(-scores, "max") / len(z)
    null = _null_scores(z, copies)
    pvalues = np.maximum(pooled_pvalues(scores, null.flatten()), floor)

    # Every copy overlaps the design a little, so strong features hide weak ones by leaking into
    # the null. Take the design out of the clear ones, and look again.
    cleaned = np.zeros(len(z), dtype=bool)
    for _ in range(3):
        if not (new := are_clear(pvalues) & ~cleaned).any():
            break
        null[:, new] = _null_scores(z[new] - z[new] @ directions @ directions.T, copies)
        pvalues = np.maximum(pooled_pvalues(scores, null.flatten()), floor)
        cleaned |= new

    noise = (prior_df * prior + residual) / (prior_df + df_total - df_model)
    return pvalues, explained / df_model / np.maximum(noise, 1e-300)


def _chance_of_a_list(scores: np.ndarray, null: np.ndarray) -> float:
    """Return the share of labellings whose scores stand out from the rest as far as the real one's.

    Benjamini–Hochberg alone gives somewhat too many lists when features move together.
    """
    labellings = np.sort(np.vstack([scores.astype(null.dtype), null]), axis=1)
    pooled = np.sort(labellings, axis=None)
    cuts = pooled[-np.geomspace(1, len(pooled), 200).astype(int)]
    counts = np.array([len(row) - np.searchsorted(row, cuts) for row in labellings])
    excess = (counts / (1 + counts.sum(axis=0) - counts)).max(axis=1)
    n_rivals = np.sum(excess[1:] >= excess[0])
    return min(1, (n_rivals + 1) / len(null)) if n_rivals else 0.0


def _null_scores(z: np.ndarray, copies: np.ndarray) -> np.ndarray:
    null = np.empty((len(copies), len(z)), dtype=np.float32)
    single = z.astype(np.float32).T
    for scores, copy in zip(null, copies.astype(np.float32), strict=True):
        scores[:] = np.linalg.norm(copy.T @ single, axis=0)
    return null
