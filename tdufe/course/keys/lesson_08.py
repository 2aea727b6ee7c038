"""Answer keys for lesson 08."""

import numpy as np

from tdufe.course.keys._shared import noise
from tdufe.course.marking import Choice, Function, Keys
from tdufe.method.patterns import centred, unit_length


def standardise() -> Function:
    return Function(
        lambda table: unit_length(centred(table)),
        [(8 + noise(5, 4),), (noise(3, 12) * [[1], [10], [100]],)],
        "Now neither a feature's level nor its noise can make it stand out.",
        {
            "This works on columns. Each feature is a row: use axis=1.": lambda t: (
                unit_length(centred(t.T)).T
            ),
            "Subtract each row's mean first.": unit_length,
            "These rows have SD 1. Divide by the length, np.linalg.norm.": lambda t: (
                centred(t) / t.std(axis=1, keepdims=True)
            ),
            "These rows have an SD of 1. Divide by the length, np.linalg.norm.": lambda t: (
                centred(t) / t.std(axis=1, ddof=1, keepdims=True)
            ),
            "Take the length after centring, not before.": lambda t: (
                centred(t) / np.linalg.norm(t, axis=1, keepdims=True)
            ),
            "The rows are centred. Now divide each by its length.": centred,
        },
    )


def permutation_pvalue() -> Function:
    null = np.array([0.1, -2.5, 1.0, -0.4, 2.0, 0.7, -1.0])
    return Function(
        lambda score, null: (1 + np.sum(np.abs(null) >= abs(score))) / (1 + len(null)),
        [(1.5, null), (-1.0, null), (9.0, null), (0.3, noise(50))],
        "It assumes nothing about the shape of the noise.",
        {
            "Add 1 above and below: no P-value may be 0.": lambda s, n: np.mean(
                np.abs(n) >= abs(s)
            ),
            "A tie counts as extreme: use >=.": lambda s, n: (
                (1 + np.sum(np.abs(n) > abs(s))) / (1 + len(n))
            ),
            "The score needs its absolute value too.": lambda s, n: (
                (1 + np.sum(np.abs(n) >= s)) / (1 + len(n))
            ),
            "Compare absolute values.": lambda s, n: (1 + np.sum(n >= s)) / (1 + len(n)),
        },
    )


def batch_effect() -> Choice:
    return Choice(
        "b",
        {
            "a": "Ten strong features weigh less than a thousand weak ones. Add up their squares.",
            "b": "The batch is the strongest pattern, and many features really do follow it.",
            "c": "There is structure in this data, and the test is built to find it.",
        },
    )


KEYS: Keys = {
    "8.1": standardise,
    "8.2": permutation_pvalue,
    "8.3": batch_effect,
}
