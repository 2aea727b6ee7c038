"""The steps that every selection shares: check the input, run a test, assemble the result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tdufe._input.checks import (
    Tensor,
    as_tensor,
    in_safe_units,
    require_choice,
    require_fdr,
    require_memory,
)
from tdufe._input.labels import Labels
from tdufe.calibrated.permute import N_PERMUTATIONS, Fitter, Standardised
from tdufe.data.normalisation import screen_for_counts
from tdufe.method.article import article_pvalues, chi2_pvalues, scan_sd
from tdufe.method.patterns import is_baseline
from tdufe.results import Selection, pattern_and_step, scattered

METHODS = ("calibrated", "article", "optimized_sd")


@dataclass(frozen=True, eq=False)
class Prepared:
    """Checked input to a selection: finite values `x` in a safe `unit`, and the settings."""

    x: np.ndarray
    unit: float
    varying: np.ndarray
    labels: Labels
    method: str
    fdr: float
    n_missing: np.ndarray | None
    notes: list[str]

    @classmethod
    def of(cls, x: Tensor, method: str, fdr: float, missing: str) -> "Prepared":
        require_choice(method, "method", METHODS)
        require_choice(missing, "option for missing", ("error", "drop", "mean"))
        require_fdr(fdr)
        array = as_tensor(x)
        labels = Labels.of(x, array.shape)
        require_memory(
            6 * array.size + N_PERMUTATIONS * len(array) + 8000 * array[0].size,
            f"Selecting from {labels}",
        )
        n_missing, notes = None, []
        if missing != "error":
            array, n_missing = _without_gaps(array, missing, labels)
            action = "dropped" if missing == "drop" else "filled in with their means"
            notes = [
                f"{np.count_nonzero(n_missing):,} features with {n_missing.sum():,} missing "
                f"values were {action}."
            ]
        values, unit = in_safe_units(array)
        matrix = values.reshape(len(values), -1)
        varying = _varying(matrix[:, None], labels)
        notes += screen_for_counts(matrix)
        return cls(values, unit, varying, labels, method, fdr, n_missing, notes)

    @property
    def matrix(self) -> np.ndarray:
        return self.x.reshape(len(self.x), -1)

    def outliers(self, source: str, loadings: np.ndarray, pattern: np.ndarray) -> Selection:
        """Select outlying loadings, by the article's SD or the optimised one."""
        tested = self.varying
        scan = scan_sd(loadings[tested]) if self.method == "optimized_sd" else None
        pvalues = (
            chi2_pvalues(loadings[tested] / scan.sd) if scan else article_pvalues(loadings[tested])
        )
        notes = []
        if is_baseline(pattern):
            notes = ["This component is only the baseline: it ranks features by their mean."]
            pattern = np.ones(pattern.shape)
        return self._selection(source, pvalues, tested, pattern, notes, scan=scan)

    def calibrated(
        self,
        source: str,
        fitter: Callable[[Standardised], Fitter],
        chosen: np.ndarray | None = None,
        strata: np.ndarray | None = None,
    ) -> Selection:
        """Run the calibrated test; `chosen` is the pattern asked for, if there is one."""
        if self.x[0].size < 4:
            raise ValueError(
                f"The calibrated test permutes the samples, and needs at least 4; x has "
                f"{self.labels}. Check that features are on axis 0, or add samples."
            )
        if chosen is not None and is_baseline(chosen):
            raise ValueError(
                f"{source.capitalize()} is only the baseline: it is nearly the same in every "
                "sample, so it measures each feature's mean, which the calibrated test removes. "
                "Choose a component that varies between samples, or give none."
            )
        if strata is None:
            strata, tested = np.arange(self.x[0].size)[None], self.varying
        else:
            tested = _varying(self.matrix.take(strata, axis=1), self.labels)
        matrix = self.matrix if tested.all() else self.matrix[tested]
        _refuse_duplicates(matrix, self.labels)
        standardised = Standardised.of(matrix, strata)
        pvalues, pattern = standardised.test(fitter(standardised), chosen)
        notes = []
        if (noise := standardised.sample_noise).max() > 1.5:
            name = self.labels.sample_names()[noise.argmax()]
            notes = [f"Sample ({name}) is unusually noisy, and was given less weight."]
        return self._selection(source, pvalues, tested, pattern, notes)

    def refitted(
        self,
        source: str,
        fit: Callable[[np.ndarray, np.ndarray | None], np.ndarray],
        chosen: np.ndarray,
    ) -> Selection:
        """Run the calibrated test on a component, which `fit` finds again without each fold."""

        def fit_folds(folds: np.ndarray, near: np.ndarray | None) -> np.ndarray:
            all_folds = scattered(folds, self.varying, -1)
            return np.stack([fit(self.x[all_folds != f], near) for f in range(folds.max() + 1)])

        return self.calibrated(source, lambda _: fit_folds, chosen)

    def _selection(
        self,
        source: str,
        pvalues: np.ndarray,
        tested: np.ndarray,
        pattern: np.ndarray,
        notes: list[str],
        **details: Any,
    ) -> Selection:
        pattern, step = pattern_and_step(pattern.reshape(self.x.shape[1:]))
        effect = self.matrix @ pattern.ravel() * tested * step * self.unit
        one_way = abs(np.sign(effect).sum()) / tested.sum()
        if one_way > max(0.4, 4 / np.sqrt(tested.sum())):
            notes.append(
                f"{(1 + one_way) / 2:.0%} of all features move the same way, so the pattern may be "
                "one of scale. Normalise the samples, as log_cpm(x, median_ratio=True) does."
            )
        return Selection(
            f"{self.method}, on {source}",
            self.fdr,
            self.labels,
            scattered(pvalues, tested, 1.0),
            tested,
            pattern,
            effect,
            n_missing=self.n_missing,
            notes=self.notes + notes,
            **details,
        )


def _varying(grouped: np.ndarray, labels: Labels) -> np.ndarray:
    """Given features × strata × samples, mask the features that vary within some stratum."""

    def differ(values: np.ndarray) -> np.ndarray:
        first = values[..., :1]
        return (np.abs(values[..., 1:] - first) > 1e-14 * np.abs(first)).any(axis=(1, 2))

    # Two samples settle it for nearly every feature.
    varying = differ(grouped[..., :2])
    if not varying.all():
        varying[~varying] = differ(grouped[~varying])
    if varying.sum() < 3:
        raise ValueError(
            f"Only {varying.sum()} of the features vary between the samples compared, in "
            f"{labels}. Features are judged against one another, so pass at least 3 "
            "that vary, on axis 0; tdufe.categorical_regression can test a single one."
        )
    return varying


def _refuse_duplicates(matrix: np.ndarray, labels: Labels) -> None:
    if len(matrix) < 30:
        return  # so few counts can agree by chance
    first_seen: dict[int, int] = {}
    for sample, column in enumerate(matrix.T):
        twin = first_seen.setdefault(hash(column.tobytes()), sample)
        if twin != sample and np.ptp(column):
            names = labels.sample_names()
            raise ValueError(
                f"Samples ({names[twin]}) and ({names[sample]}) are identical, and would pass for "
                "a pattern. Leave the duplicate out."
            )


def _without_gaps(array: np.ndarray, missing: str, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """Fill in means, or blank whole features: a feature of zeros is never tested."""
    matrix = array.reshape(len(array), -1).astype(float)
    gaps = np.isnan(matrix)
    if (empty := gaps.all(axis=0)).any():
        raise ValueError(
            f"Sample ({labels.sample_names()[empty.argmax()]}) has no values. Leave it out."
        )
    n_missing = gaps.sum(axis=1)
    if missing == "drop":
        matrix[n_missing > 0] = 0
    else:
        means = np.nansum(matrix, axis=1) / np.maximum(matrix.shape[1] - n_missing, 1)
        np.copyto(matrix, means[:, None], where=gaps)
    return matrix.reshape(array.shape), n_missing
