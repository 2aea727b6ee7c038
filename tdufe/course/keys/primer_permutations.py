"""Answer keys for the primer on permutation tests."""

from itertools import product

import numpy as np

from tdufe.course.marking import Choice, Function, Keys, Value


def which_relabelling() -> Choice:
    return Choice(
        "b",
        {
            "a": "That could treat both samples of one patient, which the coin never could.",
            "b": "Each patient's coin could have fallen the other way, and nothing else could.",
            "c": "Every sample would keep its label, so the difference would never change.",
        },
    )


def four_pairs() -> Value:
    return Value(
        2 / 2**4,
        "The size of the effect never came into it.",
        {
            "Its mirror image, with every pair swapped, is just as extreme.": 1 / 2**4,
            "That chooses any four of the eight samples. Swap only within pairs.": 2 / 70,
            "The real labelling is as extreme as itself, so P cannot be 0.": 0,
            "All 16 are listed, the real one among them, so there is no 1 to add.": 3 / 17,
        },
        tolerance=0.005,
    )


def shrink_one() -> Value:
    variance = (4 * 0.01 + 3 * 0.5) / (4 + 3)
    return Value(
        np.sqrt(variance / 0.01),
        "Shrinking is hardest on the genes whose variance is suspiciously small.",
        {
            # These two slips give 0.22 and 0.21, which rounding cannot tell apart.
            "That is the shrunk variance, or the ratio upside down. "
            "Divide the shrunk SD by the gene's own.": variance,
            "That is the ratio of the variances. Take its square root.": variance / 0.01,
        },
        tolerance=0.05,
    )


def shared_luck() -> Choice:
    return Choice(
        "c",
        {
            "a": "That would be so if the genes were independent. Look at the stripes again.",
            "b": "For any one gene, the two are the same thing. What does that say of the mean?",
            "c": "Run on, and see how much more variable.",
        },
    )


def within_days() -> Function:
    def excess(values: np.ndarray, treated: np.ndarray, day: np.ndarray) -> np.ndarray:
        """Return each allowed relabelling's sum, less the observed one."""
        labels = np.array(list(product([0, 1], repeat=len(values))))
        on_day = np.column_stack([day == 0, day == 1]).astype(int)
        allowed = (labels @ on_day == treated @ on_day).all(axis=1)
        return labels[allowed] @ values - treated @ values

    def case(treated: str, day: str) -> tuple:
        is_treated, days = (np.array(list(digits), dtype=int) for digits in (treated, day))
        values = np.random.default_rng(len(day)).integers(5, 12, len(day)) + 6 * days + is_treated
        return values, is_treated == 1, days

    return Function(
        lambda *case: np.mean(excess(*case) >= 0),
        [case("100000111110", "000000111111"), case("110100101", "010101100")],
        "Now compare it with the test that chooses any six of the twelve.",
        {
            "This ignores the days. Keep each day's number of treated mice.": lambda v, t, d: (
                np.mean(excess(v, t, 0 * d) >= 0)
            ),
            "A tie counts, and so does the real labelling: use >=.": lambda *case: np.mean(
                excess(*case) > 0
            ),
            "That is the other tail. Count the sums at least as large.": lambda *case: np.mean(
                excess(*case) <= 0
            ),
            "The full list holds the real labelling already, so do not add 1.": lambda *case: (
                np.mean(np.append(excess(*case), 0) >= 0)
            ),
            "That is their number. Divide by the number of relabellings.": lambda *case: np.sum(
                excess(*case) >= 0
            ),
        },
    )


KEYS: Keys = {
    "P.1": which_relabelling,
    "P.2": four_pairs,
    "P.3": shrink_one,
    "P.4": shared_luck,
    "P.5": within_days,
}
