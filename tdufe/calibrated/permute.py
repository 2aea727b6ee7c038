"""Null scores from permuted copies of a pattern, pooled over all features."""

import numpy as np

from tdufe.method.article import benjamini_hochberg
from tdufe.method.patterns import adjusted, degrees_of_freedom, unit_length

N_COPIES = 100
N_CANDIDATES = 300
# The most that a copy may correlate with the pattern, and with another copy.
_RESEMBLANCE, _REPEAT = 0.45, 0.61
_SAME = 1 - 1e-6


def shuffles(strata: np.ndarray, count: int = N_CANDIDATES) -> np.ndarray:
    """Return orders of the samples, each of which moves samples only within their strata."""
    n_samples = len(strata)
    free = np.random.default_rng(0).permuted(np.tile(np.arange(n_samples), (count, 1)), axis=1)
    by_stratum = np.take_along_axis(free, np.argsort(strata[free], kind="stable"), axis=1)
    return by_stratum[:, np.argsort(np.argsort(strata, kind="stable"))]


def distinct_copies(
    directions: np.ndarray, nuisance: np.ndarray, orders: np.ndarray, unlike: bool = True
) -> np.ndarray:
    """Return copies of the basis `directions`, permuted in some of the `orders`.

    A copy that resembles the design would put true features' signal into the null, so the least
    alike come first. A near repeat would claim a precision that the null does not have. Without
    `unlike`, only exact repeats are left out, so that the design is one among equals.
    """
    n_samples, df = directions.shape
    copies = adjusted(directions[orders].mT.reshape(-1, n_samples), nuisance)
    copies = copies.reshape(len(orders), df, n_samples).mT
    squares, turns = np.linalg.eigh(copies.mT @ copies)
    copies = copies @ (turns / np.sqrt(np.maximum(squares, 1e-9))[:, None])

    # Rounded, so that every machine breaks ties in the same way.
    likeness = (np.linalg.norm(directions.T @ copies, axis=(1, 2)) / np.sqrt(df)).round(9)
    # Two copies are alike if they pick out the same part of an arbitrary pattern.
    arbitrary = np.sin(np.arange(1, n_samples + 1) ** 2)
    probes = unit_length((copies @ (arbitrary @ copies)[..., None])[..., 0])
    # Designs with many levels must overlap, since there is only so much room.
    crowding = (df - 1) / degrees_of_freedom(nuisance)
    limits = (_RESEMBLANCE, _REPEAT) if unlike else (_SAME, _SAME)
    resemblance, repeat = (np.sqrt(r**2 + (1 - r**2) * crowding) for r in limits)
    differs = np.abs(probes @ probes.T) <= repeat

    usable = (likeness <= resemblance) & (squares[:, 0] > 1e-6)
    chosen: list[int] = []
    for candidate in np.argsort(likeness * unlike, kind="stable"):
        if usable[candidate] and len(chosen) < N_COPIES:
            chosen.append(candidate)
            usable &= differs[candidate]
    return copies[chosen]


def pooled_pvalues(scores: np.ndarray, null: np.ndarray) -> np.ndarray:
    """Return the share of the `null` scores, which get sorted, that reach each of `scores`."""
    null.sort()
    order = np.argsort(scores)
    pvalues = np.empty(len(scores))
    # Ties count against a feature, also when rounding has split them.
    n_below = np.searchsorted(null, (scores[order] - 1e-5).astype(null.dtype))
    pvalues[order] = (1 + len(null) - n_below) / (1 + len(null))
    return pvalues


def are_clear(pvalues: np.ndarray) -> np.ndarray:
    """Mask the features that leave no reasonable doubt."""
    return benjamini_hochberg(pvalues) < 0.01
