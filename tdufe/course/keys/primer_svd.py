"""Answer keys for the SVD primer."""

import numpy as np

from tdufe.course.keys._shared import noise
from tdufe.course.marking import Choice, Function, Keys, Value


def score_on_paper() -> Value:
    feature, arrow = np.array([5, 10]), np.array([4, -3])
    return Value(
        feature @ arrow / 5,
        "It is negative, because the feature leans against the pattern.",
        {
            "Give the pattern length 1 first: divide it by its length.": feature @ arrow,
            "The pattern's second entry is negative. Keep its sign.": feature @ np.abs(arrow) / 5,
            "Divide by the pattern's length, 5, and not by its square.": feature @ arrow / 25,
            "Those are the two products. Add them up.": feature * arrow / 5,
            "Only the pattern gets length 1. Leave the feature as it is.": (
                feature @ arrow / 5 / np.linalg.norm(feature)
            ),
        },
        tolerance=0.005,
    )


def second_singular_value() -> Value:
    return Value(
        np.sqrt(50),
        "Its square is 50, and 225 + 50 is the whole sum of squares.",
        {
            "That is the sum of squares that the term keeps. Take its square root.": 50,
            "That is one row's score. Take the length of all three scores.": 5,
            "A length is the root of a sum of squares, and not a sum of sizes.": 10,
            "Give the pattern length 1 before you score the rows.": 5 * np.sqrt(50),
            "That is the first singular value. Work on the remainder.": 15,
        },
        tolerance=0.03,
    )


def narrow_margin() -> Choice:
    return Choice(
        "b",
        {
            "a": "The first pattern wins by being stretched more. Now it is barely stretched more.",
            "b": "The first pattern still gains in every round, but only a little.",
            "c": "The larger eigenvalue wins in the end, however small its lead.",
        },
    )


def own_svd() -> Function:
    def table(rows: int, columns: int, values: list[float]) -> np.ndarray:
        # Singular values far apart, so that a few dozen rounds settle.
        left, _, right = np.linalg.svd(noise(rows, columns), full_matrices=False)
        return left * values @ right

    def largest(matrix: np.ndarray, count: int) -> np.ndarray:
        return np.linalg.svdvals(matrix)[:count]

    def scaled_twice(matrix: np.ndarray, count: int) -> np.ndarray:
        found = []
        for _ in range(count):
            left, values, right = np.linalg.svd(matrix)
            found.append(values[0])
            matrix = matrix - values[0] ** 2 * np.outer(left[:, 0], right[0])
        return np.array(found)

    return Function(
        largest,
        [
            (table(9, 4, [11.3, 6.1, 3.2, 1.4]), 3),
            (table(3, 7, [4.7, 2.3, 0.9]), 2),
            (table(5, 5, [31.7, 17.2, 8.4, 4.1, 1.9]), 5),
        ],
        "You have written an SVD from dot products alone.",
        {
            "Those are the sums of squares that are kept. Take their square roots.": (
                lambda matrix, count: largest(matrix, count) ** 2
            ),
            "It finds the first term every time. Subtract each term, and go on with the rest.": (
                lambda matrix, count: largest(matrix, 1).repeat(count)
            ),
            "That is only the first. Check that return comes after the loop, not inside it.": (
                lambda matrix, count: largest(matrix, 1)
            ),
            "The scores already hold the singular value. Do not multiply by it again.": (
                scaled_twice
            ),
            "That is all of them. Stop after count terms.": (
                lambda matrix, count: np.linalg.svdvals(matrix)
            ),
        },
        must_copy=True,
        tolerance=0.001,
    )


KEYS: Keys = {
    "S.1": score_on_paper,
    "S.2": second_singular_value,
    "S.3": narrow_margin,
    "S.4": own_svd,
}
