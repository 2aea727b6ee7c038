"""Find the strongest sample pattern, when only a few features may follow it.

The model: on the right pattern a null feature scores N(0, 1), and a small share of features
score N(0, 1 + gain). Expectation–maximisation fits the pattern, the share and the gain. It
runs from many starts for every fold at once; a fit never sees the features of its own fold.
"""

from dataclasses import dataclass

import numpy as np

from tdufe.method.patterns import centred, unit_length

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


def strongest_patterns(z: np.ndarray, folds: np.ndarray, start: np.ndarray | None) -> np.ndarray:
    """Return a flat pattern of length 1 for each fold, fitted to the other folds' features.

    `z` holds centred features with noise of SD 1. With a `start`, only that one is tried.
    """
    n_folds = folds.max() + 1
    members = [z[folds == fold].reshape(-1, z[0].size) for fold in range(n_folds)]
    if start is None:
        starts = _starts(z, folds, members)
    else:
        starts = np.broadcast_to(start, (n_folds, 1, start.size))
    vectors = _rank_one(starts.reshape(*starts.shape[:2], *z.shape[1:]), z.ndim - 1)
    ones = np.ones(starts.shape[:2])
    fits = _Fits(vectors, ones * min(0.1, 10 / len(z)), 16 * ones, 0 * ones)
    for n_kept, n_steps in _SCHEDULE:
        fits = fits.best(n_kept)
        for _ in range(n_steps):
            fits = _em_step(fits, members, z.shape[1:])
    return _patterns(fits.vectors)[:, 0]


def _starts(z: np.ndarray, folds: np.ndarray, members: list[np.ndarray]) -> np.ndarray:
    """For each fold: the others' leading pattern, and those of them that look most rank-one."""
    flat = z.reshape(len(z), -1)
    step = 1 + _BLOCK_VALUES // flat.shape[1]
    strength = np.concatenate(
        [
            np.abs(np.vecdot(flat[i : i + step], _patterns(_rank_one(z[i : i + step], z.ndim - 1))))
            for i in range(0, len(z), step)
        ]
    )
    order = np.argsort(-strength)
    count = min(_SCHEDULE[0][0] - 1, len(z) - max(map(len, members)))
    starts = np.stack([flat[order[folds[order] != fold][:count]] for fold in range(len(members))])
    leading = unit_length(starts[:, 0])
    outside = folds != np.arange(len(members))[:, None]
    for _ in range(12):
        leading = unit_length(((leading @ flat.T) * outside) @ flat)
    return np.concatenate([leading[:, None], starts], axis=1)


def _em_step(fits: _Fits, members: list[np.ndarray], shape: tuple[int, ...]) -> _Fits:
    patterns = _patterns(fits.vectors)
    n_folds, n_starts, n_samples = patterns.shape
    slope = (fits.gain / (1 + fits.gain) / 2).reshape(-1, 1)
    log_odds = (np.log(fits.share / (1 - fits.share)) - np.log1p(fits.gain) / 2).reshape(-1, 1)
    pull = np.zeros_like(patterns)
    totals = np.zeros((2, n_folds, n_starts))
    step = max(256, _BLOCK_VALUES // (n_folds * n_starts))
    for fold, features in enumerate(members):
        others = (np.arange(n_folds) != fold)[:, None]
        for i in range(0, len(features), step):
            block = features[i : i + step]
            scores = patterns.reshape(-1, n_samples) @ block.T
            odds = np.exp(np.minimum(slope * scores * scores + log_odds, 60))
            loaded = odds / (1 + odds)
            sums = np.stack([loaded.sum(axis=1), np.log(1 + odds).sum(axis=1)])
            totals += others * sums.reshape(totals.shape)
            pull += others[..., None] * ((loaded * scores) @ block).reshape(pull.shape)
    sizes = np.array([[len(features)] for features in members])
    n_used = sizes.sum() - sizes
    n_loaded = np.maximum(totals[0], 1e-3)
    return _Fits(
        _refit(pull.reshape(n_folds, n_starts, *shape), fits.vectors),
        share=np.clip(n_loaded / n_used, 0.5 / n_used, 0.9),
        gain=np.maximum(np.vecdot(pull, patterns) / n_loaded - 1, 1),
        evidence=totals[1] + n_used * np.log1p(-fits.share),
    )


def _outer(vectors: list[np.ndarray]) -> np.ndarray:
    flat = vectors[0]
    for vector in vectors[1:]:
        flat = (flat[..., None] * vector[..., None, :]).reshape(*flat.shape[:-1], -1)
    return flat


def _patterns(vectors: list[np.ndarray]) -> np.ndarray:
    # With one axis the data is centred already, perhaps with unequal weights.
    return unit_length(centred(_outer(vectors)) if len(vectors) > 1 else vectors[0])


def _rank_one(targets: np.ndarray, n_axes: int) -> list[np.ndarray]:
    """Fit a centred outer product to the last `n_axes` axes, from their sums of squares."""
    batch = targets.shape[:-n_axes]
    vectors = []
    for axis in range(-n_axes, 0):
        fibres = np.moveaxis(targets, axis, -1).reshape(*batch, -1, targets.shape[axis])
        longest = np.vecdot(fibres, fibres).argmax(axis=-1)[..., None, None]
        vectors.append(unit_length(np.take_along_axis(fibres, longest, axis=-2)[..., 0, :]))
    for _ in range(3):
        vectors = _refit(targets, vectors)
    return vectors


def _refit(targets: np.ndarray, vectors: list[np.ndarray]) -> list[np.ndarray]:
    """Improve a centred outer product by least squares, one axis at a time."""
    if len(vectors) == 1:
        return [unit_length(targets)]
    vectors = list(vectors)
    for axis in range(len(vectors)):
        others = _outer(vectors[:axis] + vectors[axis + 1 :])
        unfolded = np.moveaxis(targets, axis - len(vectors), -len(vectors))
        unfolded = unfolded.reshape(*vectors[axis].shape, -1)
        vector = np.einsum("...ij,...j->...i", unfolded, others)
        # Centring hides the part of this vector's mean that meets a flat vector: put it back.
        flatness = others.sum(axis=-1, keepdims=True) ** 2 / others.shape[-1]
        vector += vector.mean(axis=-1, keepdims=True) * flatness / (1.001 - flatness)
        vectors[axis] = unit_length(vector)
    return vectors
