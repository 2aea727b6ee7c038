"""Answer keys for lesson 05."""

import numpy as np

from tdufe.course.keys._shared import noise
from tdufe.course.marking import Function, Keys, Value
from tdufe.method.patterns import first_block, first_halves


def f_statistic() -> Function:
    def ratio(y: np.ndarray, fitted: np.ndarray, df_model: float, df_residual: float) -> float:
        return (np.sum((fitted - y.mean()) ** 2) / df_model) / (
            np.sum((y - fitted) ** 2) / df_residual
        )

    def case(n: int, n_parameters: int) -> tuple:
        design = np.column_stack([np.ones(n), noise(n, n_parameters - 1)])
        y = 2 + noise(n)
        return y, design @ np.linalg.lstsq(design, y)[0], n_parameters

    return Function(
        lambda y, fitted, p: ratio(y, fitted, p - 1, len(y) - p),
        [case(36, 3), case(12, 4), case(8, 2)],
        "Any linear model with an intercept is tested this way.",
        {
            "The intercept is not tested: divide by n_parameters − 1.": lambda y, f, p: ratio(
                y, f, p, len(y) - p
            ),
            "Divide each sum of squares by its degrees of freedom.": lambda y, f, p: ratio(
                y, f, 1, 1
            ),
            "The residual has n − n_parameters degrees of freedom.": lambda y, f, p: ratio(
                y, f, p - 1, len(y) - 1
            ),
        },
    )


def residual_df() -> Value:
    return Value(
        36 - 4,
        "One degree of freedom is spent on each of the four means.",
        {
            "That is the additive model. This one has one more parameter.": 36 - 3,
            "That is the first number of F(·, ·). The second is asked for.": 3,
            "The four means include the intercept. Do not count it twice.": 36 - 5,
        },
    )


def wrong_corner() -> Value:
    def as_split(design: np.ndarray) -> np.ndarray:
        return design.ravel() == design.flat[0] if len(np.unique(design)) == 2 else design.ravel()

    return Value(
        first_block((6, 6))[::-1, ::-1].ravel(),
        "Now pass it to categorical_regression, and count what it selects.",
        {
            "That sets the true block against the rest. Mark the opposite corner, using &.": (
                first_block((6, 6))
            ),
            "The second half begins at level 3: use >=.": np.outer(*[np.arange(6) > 3] * 2),
            "That marks the second half of j, whatever k is.": first_halves((6, 6))[0],
        },
        essence=as_split,
    )


KEYS: Keys = {
    "5.1": f_statistic,
    "5.2": residual_df,
    "5.3": wrong_corner,
}
