"""Find every pattern in an experiment, and say which column of the sample sheet each follows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from tdufe._input.checks import Tensor, require_fdr
from tdufe._input.labels import Labels
from tdufe._input.values import Values
from tdufe._input.variables import Variable, are_missing, forms_groups, named_variable
from tdufe._progress import progress
from tdufe._reporting import Outcome, pattern_selection
from tdufe.calibrated.every import basis_of_found, every_pattern
from tdufe.calibrated.follows import best_columns
from tdufe.calibrated.refit import Found, given_others
from tdufe.calibrated.standardise import levelled
from tdufe.method.patterns import basis_of, centred, no_basis
from tdufe.results import Selection

_FORMATS = {"selected": "{:,}".format, "variance": "{:.1%}".format, "pvalue": "{:.3f}".format}


@dataclass(frozen=True, eq=False)
class Patterns(Sequence[Selection]):
    """A `Selection` for each pattern, the one with most variance first. It prints as a table.

    Attributes
    ----------
    variance
        Each pattern's share of the variance between samples. What two share goes to the broader.
    pvalues
        For each pattern, the chance of so good a match with any column, allowing for all the
        patterns and columns tried. Below 0.05, the selection's `follows` names the column.
    explained
        R², with a row for each pattern and a column for each column of the sheet that was tried.
    """

    selections: list[Selection]
    variance: np.ndarray
    pvalues: np.ndarray
    explained: pd.DataFrame
    labels: Labels
    fdr: float
    notes: list[str]

    def __len__(self) -> int:
        return len(self.selections)

    def __getitem__(self, index: Any) -> Any:
        return self.selections[index]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each pattern: selected, variance, follows (or None) and pvalue."""
        columns = {
            "selected": np.array([each.selected.sum() for each in self], dtype=int),
            "variance": self.variance,
            "follows": pd.Series([each.follows for each in self], dtype=object),
            "pvalue": self.pvalues,
        }
        return pd.DataFrame(columns).rename_axis("pattern")

    def __repr__(self) -> str:
        if not self:
            return "\n".join([f"No pattern stands out from noise in {self.labels}.", *self.notes])
        shown = self.to_frame().assign(follows=[each.follows or "none" for each in self])
        count = f"{len(self)} pattern{'s' * (len(self) > 1)}"
        lines = [
            f"{count} in {self.labels}, with features selected at FDR {self.fdr:g}",
            shown.reset_index().to_string(index=False, formatters=_FORMATS),
            f"Columns tried: {', '.join(self.explained.columns) or 'none; there is no sheet'}",
        ]
        for number, shares in self.explained.iterrows():
            if shares.max() > 0.9 and not self[number].follows:
                lines.append(
                    f"Pattern {number} matches {shares.idxmax()} (R² = {shares.max():.2f}), but "
                    "with so few samples, chance could do that."
                )
        return "\n".join(lines + self.notes)


def find_patterns(x: Tensor, *, fdr: float = 0.05, missing: str = "error") -> Patterns:
    """Find every sample pattern that the data supports, and select each one's features.

    It needs no labels and no rank, and is deterministic. Features are tested on each pattern
    given the other patterns. Only afterwards is each pattern compared with the sample axes and
    the sheet's columns. A pattern that follows none is real, but has some other cause.

    Parameters
    ----------
    x, fdr, missing
        As in `select`.

    Examples
    --------
    >>> import tdufe
    >>> find_patterns(tdufe.simulate(batch=1, seed=0).x)
    2 patterns in 1,000 features × 36 samples (6 j × 6 k), with features selected at FDR 0.05
     pattern selected variance follows pvalue
           0      745    53.1%       k  0.001
           1        9     1.7%    none  0.897
    Columns tried: j, k
    """
    require_fdr(fdr)
    data = Values.of(x, missing)
    tested = data.varying()
    matrix = data.permutable(tested)
    rows, noise = levelled(matrix, no_basis(matrix.shape[1]))
    shape = tuple(size for size in data.x.shape[1:] if size > 1)
    found = every_pattern(rows, shape)

    variance = _shares_of_variance(matrix, found)
    explained, follows, pvalues = _followed_columns(data.labels, found)
    order, selections = np.argsort(-variance, kind="stable"), []
    for number, index in enumerate(progress(order, "test")):
        others = basis_of_found(rows, found, but=index)
        fit = given_others(rows, found[index], others, shape)
        outcome = Outcome(tested, fit.pvalues, fit.scores, [])
        method = f"calibrated, on pattern {number}" + ", given the others" * (len(found) > 1)
        pattern, column = found[index].pattern, follows[index]
        selections.append(
            pattern_selection(data, method, fdr, outcome, pattern, others, follows=column)
        )
    explained = explained.iloc[order].reset_index(drop=True).rename_axis("pattern")
    notes = data.notes + data.noise_notes(noise)
    return Patterns(selections, variance[order], pvalues[order], explained, data.labels, fdr, notes)


def _shares_of_variance(matrix: np.ndarray, found: list[Found]) -> np.ndarray:
    patterns = np.reshape([each.pattern for each in found], (-1, matrix.shape[1]))
    rows = centred(matrix)
    return np.sum((rows @ np.linalg.qr(patterns.T).Q) ** 2, axis=0) / np.sum(rows**2)


def _followed_columns(
    labels: Labels, found: list[Found]
) -> tuple[pd.DataFrame, list[str | None], np.ndarray]:
    columns = _columns(labels)
    if not (found and columns):
        nothing = pd.DataFrame(index=range(len(found)), columns=list(columns), dtype=float)
        return nothing, [None] * len(found), np.ones(len(found))
    # A search for products favours whatever lines up with the axes, among all the groups
    # of features as large as the pattern's.
    n_tries = np.array([1 / each.share if each.used_axes else 1 for each in found])
    patterns = np.array([each.free for each in found])
    shares, best, pvalues = best_columns(patterns, list(columns.values()), n_tries)
    names = list(columns)
    follows = [names[i] if p < 0.05 else None for i, p in zip(best, pvalues, strict=True)]
    return pd.DataFrame(shares, columns=names), follows, pvalues


def _columns(labels: Labels) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each column that could explain a pattern: the samples with a value, and a basis."""
    columns = {}
    for name in labels.factor_names():
        known = ~are_missing(labels.per_sample(name))
        if name != "sample" and known.sum() >= 4:
            variable = named_variable(labels, name, None, samples=known)
            if len(variable.columns) and (not variable.levels or forms_groups(variable.codes)):
                columns[name] = known, basis_of(variable.columns)
    # With replicates, a pattern may belong to one combination of the factors.
    factors = [dim for dim in labels.dims[1:] if dim != "replicate"]
    if len(factors) > 1 and "replicate" in columns:
        cells = reduce(Variable.times, [named_variable(labels, dim, None) for dim in factors])
        indicators = np.unique(cells.codes)[:, None] == cells.codes
        columns[cells.name] = columns["replicate"][0], basis_of(indicators.astype(float))
    return columns
