"""Find the strongest sample pattern, when only a few features may follow it.

The model: on the right pattern a null feature scores N(0, 1), and a small share of features
score N(0, 1 + gain). Expectation–maximisation fits the pattern, the share and the gain. It
runs from many starts for every fold at once; a fit never sees the features of its own fold.
"""

from dataclasses import dataclass

import numpy as np

from tdufe.calibrated.products import misfit, outer, rank_one, refit
from tdufe.method.patterns import adjusted, degrees_of_freedom, unit_length

# (starts kept for each fold, EM steps): most starts are hopeless after a step or two.
_SCHEDULE = ((32, 3), (6, 4), (1, 12))
_BLOCK_VALUES = 2**17


@dataclass
class _Fits:
    """Candidate fits. Every array begins with the axes (fold, start)."""

    vectors: list[np.ndarray]
    share: np.ndarray
    gain: np.ndarray
    evidence: np.ndarray

    def best(self, count: int) -> "_Fits":
        keep = np.arange(len(self.share))[:, None], np.argsort(-self.evidence)[:, :count]
        vectors = [vector[keep] for vector in self.vectors]
        return _Fits(vectors, self.share[keep], self.gain[keep], self.evidence[keep])


def searchable(z: np.ndarray, shape: tuple[int, ...], nuisance: np.ndarray) -> np.ndarray:
    """Clip each feature's two extremes, or the search would lock on to one outlying sample."""
    ordered = np.sort(z, axis=1)
    clipped = adjusted(np.clip(z, ordered[:, 1:2], ordered[:, -2:-1]), nuisance)
    clipped /= np.sqrt(np.mean(np.vecdot(clipped, clipped)) / degrees_of_freedom(nuisance)) or 1
    return clipped.reshape(-1, *(size for size in shape if size > 1))


def strongest_patterns(
    z: np.ndarray,
    folds: np.ndarray,
    nuisance: np.ndarray,
    start: np.ndarray | None = None,
    strict: bool = False,
) -> np.ndarray:
    """Return a pattern for each fold, fitted to the other folds' features.

    `z` is a tensor of features with noise of SD 1, adjusted for `nuisance`. Each pattern is an
    outer product, whose adjusted part was fitted. With a `start`, only that one is tried.
    `strict` prefers a pattern whose features really form a product to one that is only near it.
    """
    n_folds = folds.max() + 1
    members = [z[folds == fold].reshape(-1, z[0].size) for fold in range(n_folds)]
    if start is None:
        starts = _starts(z, folds, members, nuisance)
    else:
        starts = np.broadcast_to(start, (n_folds, 1, start.size))
    vectors = rank_one(starts.reshape(*starts.shape[:2], *z.shape[1:]), z.ndim - 1, nuisance)
    ones = np.ones(starts.shape[:2])
    fits = _Fits(vectors, ones * min(0.1, 10 / len(z)), 16 * ones, 0 * ones)
    for n_kept, n_steps in _SCHEDULE:
        fits = fits.best(n_kept)
        for _ in range(n_steps):
            fits = _em_step(fits, members, nuisance, strict)
    return outer(fits.vectors)[:, 0]


def _starts(
    z: np.ndarray, folds: np.ndarray, members: list[np.ndarray], nuisance: np.ndarray
) -> np.ndarray:
    """For each fold: the others' leading pattern, and those of them that look most rank-one."""
    flat = z.reshape(len(z), -1)
    step = 1 + _BLOCK_VALUES // flat.shape[1]
    strength = np.empty(len(z))
    for i in range(0, len(z), step):
        nearest = _patterns(rank_one(z[i : i + step], z.ndim - 1, nuisance), nuisance)
        strength[i : i + step] = np.abs(np.vecdot(flat[i : i + step], nearest))
    order = np.argsort(-strength)
    count = min(_SCHEDULE[0][0] - 1, len(z) - max(map(len, members)))
    starts = np.stack([flat[order[folds[order] != fold][:count]] for fold in range(len(members))])
    leading = unit_length(starts[:, 0])
    outside = folds != np.arange(len(members))[:, None]
    for _ in range(12):
        leading = unit_length(((leading @ flat.T) * outside) @ flat)
    return np.concatenate([leading[:, None], starts], axis=1)


def _em_step(fits: _Fits, members: list[np.ndarray], nuisance: np.ndarray, strict: bool) -> _Fits:
    shape = tuple(vector.shape[-1] for vector in fits.vectors)
    patterns = _patterns(fits.vectors, nuisance)
    n_folds, n_starts, _ = patterns.shape
    slope = fits.gain / (1 + fits.gain) / 2
    log_odds = np.log(fits.share / (1 - fits.share)) - np.log1p(fits.gain) / 2
    flat, slope, log_odds = (
        each.reshape(n_folds * n_starts, -1).astype(members[0].dtype)
        for each in (patterns, slope, log_odds)
    )
    pull = np.zeros_like(patterns)
    totals = np.zeros((3, n_folds, n_starts))
    step = max(256, _BLOCK_VALUES // (n_folds * n_starts))
    for fold, features in enumerate(members):
        others = (np.arange(n_folds) != fold)[:, None]
        for i in range(0, len(features), step):
            block = features[i : i + step]
            scores = flat @ block.T
            odds = np.exp(np.minimum(slope * scores * scores + log_odds, 60))
            loaded = odds / (1 + odds)
            weights = loaded * scores
            sums = np.stack(
                [loaded.sum(axis=1), np.log(1 + odds).sum(axis=1), np.vecdot(weights, weights)]
            )
            totals += others * sums.reshape(totals.shape)
            pull += others[..., None] * (weights @ block).reshape(pull.shape)
    sizes = np.array([[len(features)] for features in members])
    n_used = sizes.sum() - sizes
    n_loaded = np.maximum(totals[0], 1e-3)
    vectors = refit(pull.reshape(n_folds, n_starts, *shape), fits.vectors, nuisance)
    evidence = totals[1] + n_used * np.log1p(-fits.share)
    if strict:
        misfits = misfit(pull, _patterns(vectors, nuisance), totals[2], shape, nuisance)
        evidence /= np.clip(misfits / 1.5, 1, 100) ** 2  # chance alone reaches about 1.5
    return _Fits(
        vectors,
        share=np.clip(n_loaded / n_used, 0.5 / n_used, 0.9),
        gain=np.maximum(np.vecdot(pull, patterns) / n_loaded - 1, 1),
        evidence=evidence,
    )


def _patterns(vectors: list[np.ndarray], nuisance: np.ndarray) -> np.ndarray:
    return unit_length(adjusted(outer(vectors), nuisance))
