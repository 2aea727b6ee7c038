"""What the keys of several lessons need."""

import numpy as np

import tdufe


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(shape).normal(size=shape)


def up_to_sign(vector: np.ndarray) -> np.ndarray:
    return vector * np.sign(vector.flat[0]) if vector.size else vector


def article_core() -> np.ndarray:
    return tdufe.hosvd(tdufe.article_data().x, (10, 6, 6)).core
