"""Check lesson 11's settings against the files, before any slow step runs."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np
import xarray as xr

from tdufe._input.checks import listed, require_fdr
from tdufe._input.design import Design
from tdufe._input.labels import Labels
from tdufe._input.variables import Variable
from tdufe.data.normalisation import LARGEST_LOGARITHM
from tdufe.io.names import name_key, quoted


class Settings:
    """The user's choices, spelt as the files spell them. It prints as a summary to check.

    `question` holds the arguments for `tdufe.select`, `columns` the sheet's columns that it uses,
    and `design` the linear model. Without factors they are empty, and `design` is None.
    """

    def __init__(
        self,
        raw: xr.DataArray,
        values: str,
        gaps: str,
        factors: str | Sequence[str] | None,
        names: str | None,
        reference: Any,
        treat_as: Mapping[str, str],
        fdr: float,
    ) -> None:
        require_fdr(fdr)
        self.raw, self.labels, self.fdr = raw, Labels.of(raw, raw.shape), fdr
        self.values = _spelt(values, "VALUES", ["counts", "intensities", "logarithms"])
        self.gaps = _spelt(gaps, "GAPS", ["not detected", "unknown"])
        annotations = list(self.labels.features().columns)
        unnamed = "None, since only a column of text can name the features"
        self.names = _spelt(names, "NAMES", annotations, unnamed) if names else None
        self._check_values()

        given = factors if isinstance(factors, list | tuple) else [factors] if factors else []
        terms = [self._columns_of(str(term)) for term in given]
        self.columns = list(dict.fromkeys(column for term in terms[::-1] for column in term))
        self.question: dict[str, Any] = {}
        self.design: Design | None = None
        if terms:
            *others, along = [":".join(term) for term in terms]
            options = {"adjust_for": others, "reference": reference, "treat_as": treat_as}
            self.design = Design.of(self.labels, along, others, reference, treat_as)
            self.question = {"along": along, **options}

    def __repr__(self) -> str:
        raw = self.raw
        lines = {
            "Data": str(self.labels),
            "First features": listed(list(map(str, raw["feature"].values[:3]))),
            "Values": f"{self.values}, from {raw.min():,.6g} to {raw.max():,.6g}",
            "Gaps": f"{raw.isnull().sum():,}",
            "Columns left out": quoted(raw.attrs["ignored_columns"]),
            "Rows left out": quoted(raw.attrs["ignored_rows"]),
        }
        return "\n".join(
            fill(text, 90, initial_indent=f"{name + ':':<18}", subsequent_indent=" " * 18)
            for name, text in (lines | self.described_design()).items()
        )

    def described_design(self) -> dict[str, str]:
        if self.design is None:
            return {"Question": "none, since FACTORS is empty"}
        is_interaction = self.question["along"] not in self.columns
        main_effects = ["the main effects of those factors"] * is_interaction
        others = "; ".join([*main_effects, *map(_with_sizes, self.design.others)])
        return {"Question": _with_sizes(self.design.tested[0]), "Allowed for": others or "nothing"}

    def _columns_of(self, term: str) -> list[str]:
        columns = [name for name in self.labels.factor_names() if name != "sample"]
        is_one = name_key(term) in map(name_key, columns)
        parts = [term] if is_one else term.split(":")
        return [_spelt(part, "FACTORS", columns, "[] for no factors") for part in parts]

    def _check_values(self) -> None:
        gaps = np.isnan(self.raw.values)
        if (empty := gaps.all(axis=0)).any():
            raise ValueError(
                f"The table has no values for sample {self.labels.list_samples(empty)}. "
                "To leave a sample out, delete its row from the sample sheet."
            )
        if self.gaps == "unknown" and gaps.any(axis=1).all():
            raise ValueError(
                "Every feature has a gap, so GAPS = 'unknown' would set them all aside. "
                "Delete the samples with most gaps from the sample sheet."
            )
        if self.values == "logarithms" and self.raw.max() > LARGEST_LOGARITHM:
            raise ValueError(
                f"VALUES says 'logarithms', but the table reaches {self.raw.max():,.6g}. "
                "Set it to 'counts' or 'intensities'."
            )


def _spelt(given: Any, setting: str, choices: list[str], otherwise: str = "") -> str:
    for choice in sorted(choices, key=lambda choice: choice != given):
        if name_key(choice) == name_key(str(given)):
            return choice
    known = filter(None, [listed(list(map(repr, choices)), 20), otherwise])
    raise ValueError(f"{setting} cannot be {given!r}. It can be {', or '.join(known)}.")


def _with_sizes(variable: Variable) -> str:
    if not variable.levels:
        return variable.text
    sizes = zip(variable.levels, np.bincount(variable.codes), strict=True)
    return f"{variable.name}: {listed([f'{level} ({size})' for level, size in sizes], 12)}"
