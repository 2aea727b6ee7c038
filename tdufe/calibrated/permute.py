"""The calibrated test: score features on a pattern that they did not help to fit, and compare
the scores with those on permuted copies of it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tdufe.calibrated.search import strongest_patterns
from tdufe.method.article import benjamini_hochberg
from tdufe.method.patterns import centred, unit_length
from tdufe.method.shrinkage import shrunk_variances

N_FOLDS = 10
N_PERMUTATIONS = 100
_N_CANDIDATES = 300
# The most that a permuted copy may correlate with the pattern, and with another copy.
_RESEMBLANCE, _REPEAT = 0.45, 0.61

# Given each feature's fold, and perhaps a pattern to stay near: a pattern for each fold.
Fitter = Callable[[np.ndarray, np.ndarray | None], np.ndarray]


@dataclass(frozen=True, eq=False)
class Standardised:
    """Centred features × samples in units of shrunk noise, and the `strata` of the samples.

    Each row of `strata` lists samples that are exchangeable for a null feature.
    `sample_noise` is what each sample was divided by to make it so.
    """

    z: np.ndarray
    strata: np.ndarray
    sample_noise: np.ndarray

    @classmethod
    def of(cls, matrix: np.ndarray, strata: np.ndarray) -> "Standardised":
        z, sample_noise = _unit_noise(matrix, strata), np.ones(strata.size)
        # A noisier sample is not exchangeable with the rest, and would pass for a pattern.
        for _ in range(4):
            if ((excess := _relative_noise(z, strata)) == 1).all():
                break
            sample_noise *= excess
            z = _unit_noise(_centred_within(matrix, strata) / sample_noise, strata)
        return cls(z, strata, sample_noise)

    def search(self, shape: tuple[int, ...], levels: np.ndarray | None = None) -> Fitter:
        """Look for an outer product or, given indicators of `levels`, for a value for each."""
        # Clip each feature's two extremes, or the search would lock on to one outlying sample.
        ordered = np.sort(self.z, axis=1)
        clipped = _centred_within(np.clip(self.z, ordered[:, 1:2], ordered[:, -2:-1]), self.strata)
        clipped /= np.sqrt(np.mean(np.vecdot(clipped, clipped)) / _df(self.strata)) or 1
        if levels is None:
            tensor = clipped.reshape(-1, *(size for size in shape if size > 1))
            return lambda folds, near: strongest_patterns(tensor, folds, near)
        basis = unit_length(levels.T)
        return lambda folds, near: (
            strongest_patterns(clipped @ basis.T, folds, None if near is None else basis @ near)
            @ basis
        )

    def test(self, fit: Fitter, chosen: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Return P-values and the pattern tested: `chosen`, or else the one the folds agree on."""
        # Dealing folds by size, which no permutation changes, makes feature order irrelevant.
        sizes = np.vecdot(self.z, self.z).round(9)
        folds = np.empty(len(self.z), dtype=int)
        folds[np.argsort(sizes, kind="stable")] = np.arange(len(self.z)) % N_FOLDS

        def attempt(near: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
            patterns = unit_length(_centred_within(fit(folds, near), self.strata))
            return self._pvalues(patterns, folds), patterns

        pvalues, patterns = attempt(None)
        common = patterns[np.abs(patterns @ patterns.T).sum(axis=1).argmax()]
        if chosen is not None:
            common = unit_length(centred(chosen))
        # Of two real patterns that are about equally strong, folds may pick different ones.
        # Steering them to one lets noise imitate signal, so it waits for proof that there is some.
        if np.abs(patterns @ common).min() < 0.9 and benjamini_hochberg(pvalues).min() < 0.01:
            pvalues, patterns = attempt(common)
        agreed = np.sign(patterns @ common) @ patterns
        return pvalues, agreed if chosen is None else common

    def _pvalues(self, patterns: np.ndarray, folds: np.ndarray) -> np.ndarray:
        copies = _distinct_copies(patterns, self.strata)
        scores = np.empty(len(self.z), dtype=np.float32)
        null = np.empty(len(self.z) * copies.shape[1], dtype=np.float32)
        filled = 0
        for fold, pattern in enumerate(patterns):
            features = self.z[folds == fold]
            scores[folds == fold] = np.abs(features @ pattern)
            permuted = features @ copies[fold, copies[fold].any(axis=1)].T
            np.abs(permuted.ravel(), out=null[filled : filled + permuted.size])
            filled += permuted.size
        null = null[:filled]
        null.sort()
        order = np.argsort(scores)
        pvalues = np.empty(len(scores))
        # Ties count against a feature, also when rounding has split them.
        n_below = np.searchsorted(null, scores[order] - np.float32(1e-5))
        pvalues[order] = (1 + filled - n_below) / (1 + filled)
        return pvalues


def _centred_within(matrix: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Subtract from each row its mean in each stratum."""
    if len(strata) == 1:
        return centred(matrix)
    grouped = centred(matrix.take(strata, axis=1)).reshape(matrix.shape)
    return grouped.take(np.argsort(strata.ravel()), axis=1)


def _df(strata: np.ndarray) -> int:
    """Return the degrees of freedom that centring within `strata` leaves a feature."""
    return strata.size - len(strata)


def _unit_noise(matrix: np.ndarray, strata: np.ndarray) -> np.ndarray:
    z = _centred_within(matrix, strata)
    variances, _ = shrunk_variances(np.vecdot(z, z), _df(strata))
    z /= np.sqrt(np.maximum(variances, 1e-300))[:, None]
    return z


def _relative_noise(z: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Return each sample's noise over its stratum's median, or 1 where chance could explain it.

    Noise is what the other samples cannot predict, so a pattern that they share does not count.
    """
    n_features, n_samples = z.shape
    ratios = np.ones(n_samples)
    if n_features < 5 * n_samples:
        return ratios
    precision = np.linalg.pinv(z.T @ z, rcond=1e-10, hermitian=True)
    logs = -np.log(np.maximum(np.diag(precision), 1e-300))[strata] / 2
    logs -= np.median(logs, axis=1, keepdims=True)
    squares = z[:: 1 + n_features // 5000].ravel() ** 2
    error = squares.std() / squares.mean() / np.sqrt(4 * (n_features - n_samples))
    ratios[strata] = np.exp(np.where(np.abs(logs) > 4 * error, np.maximum(logs, -0.2), 0))
    return ratios


def _distinct_copies(patterns: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Return (fold, copy, sample): permuted patterns, padded with zeros where they run out.

    A copy that resembles the pattern would put true features' signal into the null, so the least
    correlated come first. A repeat would claim a precision that the null does not have.
    """
    shuffled = np.random.default_rng(0).permuted(np.tile(strata, (_N_CANDIDATES, 1, 1)), axis=2)
    orders = shuffled.reshape(_N_CANDIDATES, -1)[:, np.argsort(strata.ravel())]
    candidates = patterns.take(orders, axis=1)
    # Rounded, so that every machine breaks ties in the same way.
    likeness = np.abs(candidates @ patterns[:, :, None])[..., 0].round(9)
    likeness[likeness > _RESEMBLANCE] = np.inf
    each_fold = np.arange(len(patterns))
    copies: list[np.ndarray] = []
    while len(copies) < N_PERMUTATIONS and (left := likeness.min(axis=1) < np.inf).any():
        best = likeness.argmin(axis=1)
        copy = candidates[each_fold, best] * left[:, None]
        likeness[np.abs(candidates @ copy[:, :, None])[..., 0] > _REPEAT] = np.inf
        likeness[each_fold, best] = np.inf
        copies.append(copy)
    return np.stack(copies, axis=1) if copies else candidates[:, :0]
