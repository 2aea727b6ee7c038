"""Fit and test one pattern, given a basis of the others. It need not be orthogonal to them."""

from dataclasses import dataclass, replace

import numpy as np

from tdufe.calibrated.broad import noise_edge
from tdufe.calibrated.crossfit import CrossFit, cross_fit, deal_folds
from tdufe.calibrated.products import misfit, outer, rank_one
from tdufe.calibrated.standardise import noise_sd, shrunk_sd
from tdufe.method.article import benjamini_hochberg
from tdufe.method.patterns import adjusted, basis_of, centred, degrees_of_freedom, unit_length
from tdufe.method.regression import f_test, sums_of_squares

_MEDIAN_OF_CHI2 = 0.455


@dataclass(frozen=True, eq=False)
class Found:
    """A `pattern`, and the `free` version of it that was not made to fit the tensor's axes.

    `share` is the share of the features that follow it.
    """

    pattern: np.ndarray
    free: np.ndarray
    is_broad: bool = False
    is_product: bool = False
    used_axes: bool = False
    share: float = 1.0


def refitted(rows: np.ndarray, one: Found, others: np.ndarray, shape: tuple[int, ...]) -> Found:
    """Average the features that follow a pattern, and keep an outer product if one fits."""
    _, left = sums_of_squares(rows, others)
    sd = shrunk_sd(left, others)
    for _ in range(2):
        weights = _weights(rows, left, sd, one, others)
        if one.is_broad and weights.all():
            break  # with so many features, the singular vectors are the best estimate
        total = (weights / sd) @ rows
        doubtful = _doubtful(rows[:: 1 + len(rows) // 2000], one.pattern, others)
        free = unit_length(adjusted(total, doubtful))
        share = max(int(np.count_nonzero(weights)), 1) / len(rows)
        one = replace(one, pattern=free, free=free, is_product=False, share=share)
        if len(shape) > 1:
            product = unit_length(centred(_product(free, shape, doubtful)))
            own = unit_length(adjusted(product, others))
            # Akaike's rule: a product is better, unless each parameter saved costs more than 2.
            if misfit(adjusted(total, others), own, weights @ weights, shape, others) < 2:
                one = replace(one, pattern=product, is_product=True, used_axes=True)
    return one


def given_others(
    rows: np.ndarray, one: Found, others: np.ndarray, shape: tuple[int, ...]
) -> CrossFit:
    """Test each fold of features on the pattern that its followers in the other folds give."""
    z = adjusted(rows, others)
    left = np.vecdot(z, z)
    sd = shrunk_sd(left, others)
    weights = _weights(z, left, sd, one, others)
    z /= sd[:, None]
    folds = deal_folds(z)
    patterns = (weights * (folds != np.arange(folds.max() + 1)[:, None])) @ z
    if one.is_product:
        patterns = _product(patterns, shape, others)
    return cross_fit(z, folds, patterns, others)


def _product(patterns: np.ndarray, shape: tuple[int, ...], nuisance: np.ndarray) -> np.ndarray:
    tensors = patterns.reshape(*patterns.shape[:-1], *shape)
    return outer(rank_one(tensors, len(shape), nuisance, n_rounds=10))


def _weights(
    rows: np.ndarray, left: np.ndarray, sd: np.ndarray, one: Found, others: np.ndarray
) -> np.ndarray:
    """Return the scores of the features that clearly follow a pattern, and zero for the rest.

    Small weights on thousands of others would add up, since real features move together. Only
    a pattern that most features share gets them all. `left` is what the others leave of each row.
    """
    scores = rows @ unit_length(adjusted(one.pattern, others))
    residual = np.maximum(left - scores**2, 0)
    pvalues = f_test(scores**2, residual, 1, degrees_of_freedom(others) - 1, moderated=True)[0]
    follows = benjamini_hochberg(np.nan_to_num(pvalues, nan=1)) < 0.05
    follows[np.argsort(pvalues)[:3]] = True
    scores /= sd
    rest = scores[~follows]
    is_shared = follows.mean() > 0.25 or rest @ rest > noise_edge(len(rows), others)
    return scores if one.is_broad and is_shared else scores * follows


def _doubtful(rows: np.ndarray, pattern: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the directions of the `others`, each scaled from 0 to 1 by how crowded it is.

    Patterns may overlap. But along a direction in which most features vary, a pattern's few
    features cannot show by how much. Adjusting for the result shrinks such overlaps.
    """
    own = basis_of(pattern[None])
    beside = basis_of(others.T, own)
    scores = rows / noise_sd(rows, np.hstack([own, beside])) @ beside
    turn = np.linalg.eigh(scores.T @ scores)[1][:, ::-1]
    crowding = np.median((scores @ turn) ** 2, axis=0) / _MEDIAN_OF_CHI2
    # Carry each direction back among the others, which restores its part along the pattern.
    directions = others @ np.linalg.qr(np.linalg.pinv(beside.T @ others) @ turn).Q
    return directions * np.sqrt(1 - 1 / np.maximum(crowding, 1))
