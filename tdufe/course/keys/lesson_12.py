"""Answer keys for lesson 12."""

from collections.abc import Callable

import numpy as np

from tdufe.course.keys._shared import noise
from tdufe.course.marking import Choice, Function, Keys, Value
from tdufe.method.patterns import unit_length


def remove_pattern() -> Function:
    def along(table: np.ndarray, pattern: np.ndarray) -> np.ndarray:
        return np.outer(table @ pattern, pattern)

    return Function(
        lambda table, pattern: table - along(table, pattern),
        [(noise(7, 4), unit_length(noise(4))), (noise(5, 5), unit_length(noise(5)))],
        "Every row of the result has a score of 0 on the pattern.",
        {
            "That is the part to remove. Subtract it from the table.": along,
            "Each feature holds its own amount of the pattern: its score.": lambda t, p: t - p,
            "Multiply each score by the pattern before you subtract it.": lambda t, p: (
                t - (t @ p)[:, None]
            ),
            "This doubles the pattern's part. Subtract it.": lambda t, p: t + along(t, p),
        },
        must_copy=True,
    )


def fourth_powers() -> Value:
    return Value(
        128,
        "Half of 256, though the sum of squares is still 16.",
        {
            "That is the sum before turning. Find the two new scores first.": 256,
            "That is the sum of squares, which turning leaves alone. Take fourth powers.": 16,
            "That is one of the two scores' fourth powers. Add the other.": 64,
            "The scores are not 2 and 2: their squares must still add up to 16.": 32,
        },
        tolerance=0.5,
    )


def teams() -> Choice:
    return Choice(
        "b",
        {
            "a": "Twenty features that move together are a shared pattern, whatever the cause.",
            "b": "The teams' patterns are real, and match the design no better than chance.",
            "c": "A team's values were drawn with no regard to j or k.",
        },
    )


def _within_batches(weight: Callable[[int, int], float]) -> Callable[..., float]:
    def difference(values: np.ndarray, is_case: np.ndarray, batch: np.ndarray) -> float:
        groups = [
            (values[is_case & (batch == name)], values[~is_case & (batch == name)])
            for name in np.unique(batch)
        ]
        mixed = [(cases, others) for cases, others in groups if len(cases) and len(others)]
        return np.average(
            [cases.mean() - others.mean() for cases, others in mixed],
            weights=[weight(len(cases), len(others)) for cases, others in mixed],
        )

    return difference


def difference_within_batches() -> Function:
    def case(batches: str, cases: str) -> tuple:
        return noise(len(cases)), np.array(list(cases)) == "1", np.array(list(batches))

    right = _within_batches(lambda a, b: a * b / (a + b))
    return Function(
        right,
        [case("aaaabbbbbbccc", "1000111100111"), case("1231231231244", "1010110001100")],
        "Now try it on the two patterns.",
        {
            "This ignores the batches. Take a difference in each.": lambda v, c, _: (
                v[c].mean() - v[~c].mean()
            ),
            "Every batch counts the same here. Give each its weight.": _within_batches(
                lambda a, b: 1
            ),
            "These weights are the batches' sizes. Use a × b / (a + b).": _within_batches(
                lambda a, b: a + b
            ),
            "The result is NaN. Skip a batch that has only one kind of sample.": lambda *_: np.nan,
        },
    )


KEYS: Keys = {
    "12.1": remove_pattern,
    "12.2": fourth_powers,
    "12.3": teams,
    "12.4": difference_within_batches,
}
