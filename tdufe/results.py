"""What every test returns: P-values, a selection, and the pattern that was tested."""

from dataclasses import dataclass, field
from functools import cached_property
from textwrap import fill

import numpy as np
import pandas as pd

from tdufe._input.labels import Labels
from tdufe.decomposition import orientation
from tdufe.description import where_high
from tdufe.method.article import SdScan, benjamini_hochberg
from tdufe.method.patterns import centred, high_side, is_constant, unit_length


@dataclass(frozen=True, eq=False)
class Selection:
    """The outcome of testing every feature. Vectors have an entry for each input feature.

    Attributes
    ----------
    pattern
        The sample pattern tested, centred and of length 1. None for a regression on several
        columns, which tests no single pattern.
    effect
        Each feature's fitted difference between the pattern's high samples and the others, in the
        units of x. For two levels, this is the difference of their means.
    pvalues
        The P-values, before the correction for multiple testing.
    tested
        False for a feature that is constant or was dropped. It has P = 1, and does not count in
        that correction.
    n_missing
        How many values each feature lacked, if `missing=` was used.
    scan
        For the optimised SD, the SDs that were tried and the best one.
    """

    method: str
    fdr: float
    labels: Labels
    pvalues: np.ndarray
    tested: np.ndarray
    pattern: np.ndarray | None = None
    effect: np.ndarray | None = None
    n_missing: np.ndarray | None = None
    scan: SdScan | None = None
    notes: list[str] = field(default_factory=list)

    @cached_property
    def qvalues(self) -> np.ndarray:
        """P-values adjusted by Benjamini and Hochberg's method."""
        return scattered(benjamini_hochberg(self.pvalues[self.tested]), self.tested, 1.0)

    @property
    def selected(self) -> np.ndarray:
        """A boolean mask of the features whose q-value is below `fdr`."""
        return self.qvalues < self.fdr

    def to_frame(self) -> pd.DataFrame:
        """Return a table with a row for each feature, in the order of the input."""
        columns = {"pvalue": self.pvalues, "qvalue": self.qvalues, "selected": self.selected}
        if self.effect is not None:
            directions = [f"lower where {self._high}", "none", f"higher where {self._high}"]
            signs = np.sign(self.effect).astype(int)
            columns["effect"] = self.effect
            columns["direction"] = np.array(directions, dtype=object)[signs + 1]
        if self.n_missing is not None:
            columns["n_missing"] = self.n_missing
        clashes = {name: f"{name}_input" for name in columns}
        frame = self.labels.features().rename(columns=clashes).assign(**columns)
        frame.attrs = self._summary()
        return frame

    def __repr__(self) -> str:
        return "\n".join(
            fill(text, 90, initial_indent=f"{name + ':':<10}", subsequent_indent=" " * 10)
            for name, text in self._summary().items()
        )

    @cached_property
    def _high(self) -> str:
        assert self.pattern is not None
        return where_high(self.pattern, self.labels)

    def _summary(self) -> dict:
        lines = {}
        outcome = f"{self.selected.sum():,} at FDR {self.fdr:g}"
        if self.pattern is not None and self.effect is not None:
            lines["Pattern"] = (
                f"high where {self._high}" if self.pattern.any() else "flat (the baseline)"
            )
            if self.selected.any() and self.pattern.any():
                effects = self.effect[self.selected]
                outcome += f" ({(effects > 0).sum():,} higher there, {(effects < 0).sum():,} lower)"
        lines |= {"Data": str(self.labels), "Method": self.method, "Selected": outcome}
        notes = list(self.notes)
        if not self.tested.all():
            notes.append(f"Not tested, so P = 1: {(~self.tested).sum():,} of the features.")
        return lines | ({"Note": " ".join(notes)} if notes else {})


def scattered(values: np.ndarray, tested: np.ndarray, other: float) -> np.ndarray:
    """Spread the tested features' values over all features."""
    full = np.full(len(tested), other)
    full[tested] = values
    return full


def pattern_and_step(pattern: np.ndarray, keep_sign: bool = False) -> tuple[np.ndarray, float]:
    """Return a pattern centred, of length 1 and of standard sign; and its step from low to high."""
    if is_constant(pattern):
        return np.zeros(pattern.shape), 0.0
    flat = centred(pattern.ravel())
    flat = unit_length(flat if keep_sign else flat * orientation(flat[:, None]))
    high = high_side(flat)
    return flat.reshape(pattern.shape), flat[high].mean() - flat[~high].mean()
