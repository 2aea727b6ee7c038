"""Judge a learner's answer, and say something useful about it."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

import numpy as np

Status = Literal["blank", "right", "wrong"]
Mistakes = Mapping[str, Any]
_HEADINGS = {
    "blank": ("Not attempted yet.", "#8C8C8C"),
    "right": ("✓ Right.", "#009E73"),
    "wrong": ("✗ Not yet.", "#D55E00"),
}


@dataclass(frozen=True)
class Verdict:
    """The outcome of a check, which shows itself in a notebook."""

    status: Status
    message: str
    line: str = ""  # the learner's own code, where it raised an error

    def __repr__(self) -> str:
        line = f"\n    {self.line}" if self.line else ""
        return f"{_HEADINGS[self.status][0]} {self.message}{line}"

    def _repr_html_(self) -> str:
        heading, colour = _HEADINGS[self.status]
        style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em"
        line = f"<pre>{escape(self.line)}</pre>" if self.line else ""
        return f'<div style="{style}"><b>{heading}</b> {escape(self.message)}{line}</div>'


BLANK = Verdict("blank", "Replace the three dots and run the cell again, whenever you like.")


def is_blank(answer: Any) -> bool:
    if isinstance(answer, list | tuple):
        return any(map(is_blank, answer))
    return answer is ... or answer is None


@dataclass(frozen=True)
class Choice:
    """A prediction. `replies` explains every option, and `right` names the correct one."""

    right: str
    replies: Mapping[str, str]

    def judge(self, answer: Any) -> Verdict:
        option = str(answer).strip(" ().").lower()
        if option not in self.replies:
            return Verdict("wrong", f"Answer with one of {', '.join(map(repr, self.replies))}.")
        return Verdict("right" if option == self.right else "wrong", self.replies[option])


@dataclass(frozen=True)
class Value:
    """A number or an array. `mistakes` maps a diagnosis to the value that the slip gives."""

    expected: Any
    praise: str
    mistakes: Mistakes = field(default_factory=dict)
    tolerance: float = 0.0
    # Reduces answers to what matters, where several are right: their absolute values, say.
    essence: Callable[[np.ndarray], Any] = np.asarray

    def judge(self, answer: Any) -> Verdict:
        try:
            values = np.asarray(sorted(answer) if isinstance(answer, set) else answer, dtype=float)
        except (TypeError, ValueError):
            return Verdict("wrong", f"This needs numbers, and got a {type(answer).__name__}.")
        if self._same(values, self.expected):
            return Verdict("right", self.praise)
        for diagnosis, value in self.mistakes.items():
            if self._same(values, value):
                return Verdict("wrong", diagnosis)
        if values.squeeze().shape != np.squeeze(self.expected).shape:
            wanted = f"shape {np.shape(self.expected)}" if np.ndim(self.expected) else "one number"
            return Verdict("wrong", f"Expected {wanted}, and got shape {values.shape}.")
        return Verdict("wrong", "The value is not the expected one. The hint may help.")

    def _same(self, values: np.ndarray, target: Any) -> bool:
        ours, theirs = (self.essence(np.squeeze(np.asarray(v, float))) for v in (target, values))
        return np.shape(ours) == np.shape(theirs) and np.allclose(
            theirs, ours, rtol=1e-6, atol=self.tolerance + 1e-12, equal_nan=True
        )


@dataclass(frozen=True)
class Function:
    """A function, tried on several `cases`. `mistakes` maps a diagnosis to a faulty function."""

    reference: Callable[..., Any]
    cases: Sequence[tuple]
    praise: str
    mistakes: Mistakes = field(default_factory=dict)
    essence: Callable[[np.ndarray], Any] = np.asarray
    must_copy: bool = False

    def judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            return Verdict("wrong", "Pass the function itself, without brackets after its name.")
        results = []
        for case in self.cases:
            arguments = deepcopy(case)
            try:
                results.append(answer(*arguments))
            except Exception as error:  # whatever the learner's code does, Run All goes on
                return Verdict("wrong", f"It raised {error!r}. {_tried(case)}")
            if is_blank(results[-1]):
                return Verdict(
                    "blank", "The function returns nothing so far. Put its result after return."
                )
            if self.must_copy and not all(map(np.array_equal, arguments, case)):
                return Verdict("wrong", "The function changes its input. Work on a copy.")

        def verdicts(function: Callable[..., Any]) -> list[Verdict]:
            return [
                Value(function(*case), "", essence=self.essence).judge(result)
                for case, result in zip(self.cases, results, strict=True)
            ]

        for case, verdict in zip(self.cases, verdicts(self.reference), strict=True):
            if verdict.status == "wrong":
                # One input can match a slip by chance, so a diagnosis must fit them all.
                for diagnosis, faulty in self.mistakes.items():
                    if all(v.status == "right" for v in verdicts(faulty)):
                        return Verdict("wrong", diagnosis)
                return Verdict("wrong", f"{verdict.message} {_tried(case)}")
        return Verdict("right", self.praise)


Keys = dict[str, Callable[[], Choice | Function | Value]]


def _tried(case: tuple) -> str:
    inputs = ", ".join(f"shape {np.shape(a)}" if np.ndim(a) else repr(a) for a in case)
    return f"(Tried on input: {inputs}.)"
