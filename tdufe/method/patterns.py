"""Sample patterns: arrays with one number for each sample."""

from math import prod

import numpy as np
from numpy.typing import ArrayLike

from tdufe._input.checks import as_numbers


def first_halves(shape: tuple[int, ...]) -> list[np.ndarray]:
    """Return, for each axis, the pattern that is 1 in its first half and 0 elsewhere."""
    indices = np.indices(shape)
    return [(index < size // 2).astype(float) for index, size in zip(indices, shape, strict=True)]


def first_block(shape: tuple[int, ...]) -> np.ndarray:
    """Return the pattern that is 1 where every axis is in its first half."""
    block = np.zeros(shape)
    block[tuple(slice(size // 2) for size in shape)] = 1
    return block


def as_pattern(pattern: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    """Check a user's pattern, and return it in the samples' shape."""
    values = as_numbers(pattern, "pattern").astype(float)
    if values.shape not in (shape, (prod(shape),)):
        raise ValueError(
            f"pattern has shape {values.shape}, but the samples have shape {shape}. "
            "Give one number for each sample."
        )
    if not np.isfinite(values).all():
        raise ValueError("pattern has missing or infinite values. Give a number for each sample.")
    return values.reshape(shape)


def unit_length(rows: np.ndarray) -> np.ndarray:
    """Scale along the last axis to length 1; zeros stay zeros."""
    lengths = np.sqrt(np.vecdot(rows, rows))[..., None]
    return rows / np.maximum(lengths, np.finfo(rows.dtype).tiny)


def centred(rows: np.ndarray) -> np.ndarray:
    return rows - rows.mean(axis=-1, keepdims=True)


def is_constant(pattern: np.ndarray) -> bool:
    """Tell whether a pattern is the same in every sample, but for rounding."""
    return bool(np.ptp(pattern) <= 1e-13 * np.abs(pattern).max())


def is_baseline(pattern: np.ndarray) -> bool:
    """Tell whether a pattern is flat, but for less than 1% of its sum of squares."""
    return bool(pattern.var() <= 0.01 * np.mean(pattern**2))


def high_side(pattern: np.ndarray) -> np.ndarray:
    """Return the samples that are nearer to the pattern's top than to its bottom."""
    return pattern - pattern.min() > 0.500001 * np.ptp(pattern)
