"""Answer keys for lesson 02."""

import numpy as np
import tensorly as tl

import tdufe
from tdufe.course.keys._shared import article_core, noise, up_to_sign
from tdufe.course.marking import Function, Keys, Value


def unfolded_shape() -> Value:
    return Value(
        (6, 6000),
        "A row for each j level, and everything else along the columns.",
        {
            "That is the unfolding along axis 0, the features.": (1000, 36),
            "That is its transpose. The chosen axis gives the rows.": (6000, 6),
            "The columns run over the features as well as k.": (6, 6),
        },
    )


def leading_vector() -> Function:
    def vector(x: np.ndarray, axis: int) -> np.ndarray:
        return np.linalg.svd(tl.unfold(x, axis))[0][:, 0]

    return Function(
        vector,
        [(noise(7, 4, 3), 1), (noise(5, 4, 6), 2), (noise(9, 3, 2), 0), (noise(4, 3, 2, 5), 3)],
        "Either sign is right: a singular vector and its negative are equally good.",
        {
            "That is the first row of U. The vectors are its columns.": lambda x, axis: (
                np.linalg.svd(tl.unfold(x, axis), full_matrices=False)[0][0]
            ),
            "A bare reshape scrambles the levels. Move the axis to the front first.": (
                lambda x, axis: np.linalg.svd(x.reshape(x.shape[axis], -1))[0][:, 0]
            ),
        },
        essence=up_to_sign,
    )


def kept_share() -> Value:
    share = np.sum(article_core() ** 2) / np.sum(tdufe.article_data().x ** 2)
    return Value(
        share,
        "About a third. That is all right: we want the signal, not the noise.",
        {
            "That is a ratio of lengths. Square it to get a ratio of sums of squares.": share**0.5,
            "That is the share that is lost.": 1 - share,
            "That is a percentage. Give a share between 0 and 1.": 100 * share,
        },
        tolerance=0.005,
    )


KEYS: Keys = {
    "2.1": unfolded_shape,
    "2.2": leading_vector,
    "2.3": kept_share,
}
