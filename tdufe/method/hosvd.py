"""The higher-order singular value decomposition, as lesson 02 builds it."""

from collections.abc import Callable, Sequence

import numpy as np


def unfold(x: np.ndarray, axis: int) -> np.ndarray:
    """Lay a tensor flat: a row for each level of `axis`, and all else along the columns."""
    return np.moveaxis(x, axis, 0).reshape(x.shape[axis], -1)


def left_vectors(matrix: np.ndarray, rank: int) -> np.ndarray:
    """Return the first `rank` left singular vectors, as columns."""
    return np.linalg.svd(matrix, full_matrices=False).U[:, :rank]


def hosvd(
    x: np.ndarray, ranks: Sequence[int], svd: Callable = left_vectors
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return the core, and a matrix of vectors for each axis."""
    # 1. Unfold the tensor along each axis, and take the SVD of that matrix.
    vectors = [svd(unfold(x, axis), rank) for axis, rank in enumerate(ranks)]

    # 2. The core is the tensor, projected on those vectors one axis at a time.
    core = x
    for matrix in vectors:
        # This sums over the first axis and puts the new one last, so each axis has its turn.
        core = np.tensordot(core, matrix, axes=(0, 0))
    return core, vectors
