"""The higher-order singular value decomposition."""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import prod

import numpy as np
import tensorly as tl
from tensorly.tenalg import multi_mode_dot
from tensorly.tucker_tensor import TuckerTensor

from tdufe._input.checks import (
    Tensor,
    as_tensor,
    in_safe_units,
    one_per_axis,
    require_integer,
    require_memory,
)
from tdufe._input.labels import Labels

# A Gram matrix squares the spread of the singular values. Beyond this one it loses digits we need.
_GRAM_SPREAD = 300
_BLOCK_VALUES = 2**19


class Decomposition(TuckerTensor):
    """A HOSVD: `core`, one matrix of `factors` for each axis, and the input's `labels`.

    Column ℓ of `factors[axis]` is that axis's ℓ-th singular vector. It is a tensorly
    Tucker tensor, so `tensorly.tucker_to_tensor` rebuilds the data from it.
    """

    def __init__(self, core: np.ndarray, factors: list[np.ndarray], labels: Labels) -> None:
        super().__init__((core, factors))
        self.labels = labels

    def checked_component(self, component: Sequence[int] | int) -> tuple[int, ...]:
        """Return `component` as one valid index for each sample axis, or explain what is wrong."""
        indices = one_per_axis(component, "component", "sample axes", self.core.ndim - 1)
        for index, dim, size in zip(indices, self.labels.dims[1:], self.rank[1:], strict=True):
            require_integer(index, f"The component of {dim}, counted from 0,", 0, size - 1)
        return tuple(map(int, indices))

    def __repr__(self) -> str:
        shapes = ", ".join(str(factor.shape) for factor in self.factors)
        return f"HOSVD of {self.labels}\n  core:    {self.core.shape}\n  factors: {shapes}"


def hosvd(x: Tensor, rank: Sequence[int] | None = None) -> Decomposition:
    """Decompose a tensor into a core and orthonormal singular vectors for each axis.

    The data is neither centred nor scaled. The entry of largest size is positive in each
    sample vector, and in the pattern over the samples that goes with each feature vector.

    Parameters
    ----------
    x
        Features on axis 0, then one or more sample axes.
    rank
        How many vectors to keep for each axis. By default, all that are not trivially zero.

    Examples
    --------
    >>> hosvd(np.arange(24).reshape(4, 3, 2), rank=(2, 2, 2))
    HOSVD of 4 features × 6 samples (3 j × 2 k)
      core:    (2, 2, 2)
      factors: (4, 2), (3, 2), (2, 2)
    """
    array = as_tensor(x)
    ranks = _checked_ranks(rank, array.shape)
    n_features, n_samples = len(array), array[0].size
    copies = 0 if n_features >= 2 * n_samples else 3 * array.size
    require_memory(
        n_features * ranks[0] + 6 * min(n_features, n_samples) ** 2 + copies,
        f"The HOSVD of shape {array.shape}",
    )
    try:
        core, factors = _decompose(array, ranks)
    except FloatingPointError:
        values, unit = in_safe_units(array)
        # Orthonormal vectors of any kind will do for a tensor of zeros.
        core, factors = _decompose(values, ranks) if values.any() else _zeros(array.shape, ranks)
        if np.abs(core).max() > np.finfo(float).max / max(unit, 1):
            raise ValueError("The core would overflow. Express x in larger units.") from None
        core *= unit
    return Decomposition(core, factors, Labels.of(x, array.shape))


def orientation(vectors: np.ndarray) -> np.ndarray:
    """Return the sign that makes each column's largest entry positive (of ties, the last)."""
    sizes = np.abs(vectors[::-1])
    largest = (sizes >= (1 - 1e-6) * sizes.max(axis=0)).argmax(axis=0)
    return np.copysign(1.0, vectors[-1 - largest, np.arange(vectors.shape[1])])


def full_ranks(shape: tuple[int, ...]) -> list[int]:
    """Return the smaller side of each unfolding."""
    return [min(size, prod(shape) // size) for size in shape]


def _checked_ranks(rank: Sequence[int] | None, shape: tuple[int, ...]) -> Sequence[int]:
    limits = full_ranks(shape)
    if rank is None:
        return limits
    ranks = one_per_axis(rank, "rank", "axes of x", len(shape))
    for axis, limit in enumerate(limits):
        require_integer(ranks[axis], f"For shape {shape}, the rank of axis {axis}", 1, limit)
    return ranks


def _zeros(shape: tuple[int, ...], ranks: Sequence[int]) -> tuple[np.ndarray, list[np.ndarray]]:
    return np.zeros(ranks), [np.eye(size, rank) for size, rank in zip(shape, ranks, strict=True)]


def _decompose(x: np.ndarray, ranks: Sequence[int]) -> tuple[np.ndarray, list[np.ndarray]]:
    features, slabs, small = feature_vectors(x, ranks[0])
    sample_axes = list(range(1, x.ndim))
    samples = [_left_vectors(tl.unfold(small, axis), ranks[axis]) for axis in sample_axes]
    samples = [vectors * orientation(vectors) for vectors in samples]
    return multi_mode_dot(slabs, samples, sample_axes, transpose=True), [features, *samples]


def feature_vectors(x: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the feature vectors, x projected on each, and a tensor with x's sample vectors."""
    n_samples = x[0].size
    if len(x) >= 2 * n_samples:
        # The root of the samples' Gram matrix is a tiny tensor with x's core and sample vectors.
        sizes, patterns = _spectrum(x, max(rank, n_samples - 1))
        patterns = patterns * orientation(patterns)
        small = (patterns * sizes).T.reshape(-1, *x.shape[1:])
        return _lift(x, sizes[:rank], patterns[:, :rank]), small[:rank], small
    matrix = np.asarray(x, dtype=float, order="C").reshape(len(x), -1)
    features = _left_vectors(matrix, rank)
    slabs = matrix.T @ features
    signs = orientation(slabs)
    return features * signs, (slabs * signs).T.reshape(-1, *x.shape[1:]), matrix.reshape(x.shape)


def _left_vectors(matrix: np.ndarray, rank: int) -> np.ndarray:
    if matrix.shape[0] <= matrix.shape[1]:
        return _spectrum(matrix.T, rank)[1][:, :rank]
    sizes, right = _spectrum(matrix, rank)
    return _lift(matrix, sizes[:rank], right[:, :rank])


def _blocks(tall: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the rows as float64 matrices, so that no type or layout needs a whole copy."""
    width = tall[0].size
    step = max(_BLOCK_VALUES // width, 8 * width)
    for start in range(0, len(tall), step):
        block = tall[start : start + step]
        if block.flags.c_contiguous or block.ndim == 2:
            yield block.reshape(-1, width).astype(float, copy=False)
        else:
            yield np.moveaxis(block, 0, -1).astype(float, order="C").reshape(width, -1).T


def _spectrum(tall: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """Return singular values and right vectors, of which the first `rank` are accurate."""
    with np.errstate(all="ignore"):
        gram = _gram(_blocks(tall))
        if not 1e-200 < np.trace(gram) < 1e200:
            raise FloatingPointError
    sizes, vectors = _gram_root(gram)
    if sizes[0] < _GRAM_SPREAD * sizes[rank - 1]:
        return sizes, vectors
    # In this basis the columns are nearly orthogonal, so at equal length their Gram matrix is safe.
    gram = _gram(block @ vectors for block in _blocks(tall))
    lengths = np.maximum(np.sqrt(np.diag(gram)), 1e-20 * sizes[0])
    inner_sizes, inner = _gram_root(gram / lengths / lengths[:, None])
    _, sizes, turn = np.linalg.svd((inner * inner_sizes).T * lengths)
    return sizes, vectors @ turn.T


def _gram(blocks: Iterator[np.ndarray]) -> np.ndarray:
    return reduce(np.add, map(_block_gram, blocks))


def _block_gram(block: np.ndarray) -> np.ndarray:
    # BLAS threads slow a narrow product down. Pieces of this many rows stay on one thread.
    rows = 400_000 // block.shape[1] ** 2
    if not 100 < rows < len(block):
        return block.T @ block
    pieces = block[: len(block) // rows * rows].reshape(-1, rows, block.shape[1])
    rest = block[len(pieces) * rows :]
    return (pieces.mT @ pieces).sum(axis=0) + rest.T @ rest


def _gram_root(gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    squares, vectors = np.linalg.eigh(gram)
    return np.sqrt(np.maximum(squares[::-1], 0)), np.ascontiguousarray(vectors[:, ::-1])


def _lift(tall: np.ndarray, sizes: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Turn right singular vectors into left ones."""
    weights = right / np.maximum(sizes, 1e-16 * sizes[0])
    left = np.empty((len(tall), len(sizes)))
    start = 0
    for block in _blocks(tall):
        np.matmul(block, weights, out=left[start : start + len(block)])
        start += len(block)
    if sizes[0] < _GRAM_SPREAD * sizes[-1]:
        return left
    if sizes[0] < 1e11 * sizes[-1]:
        # Rounding has bent the small vectors slightly: straighten them in place.
        straighten = np.linalg.inv(np.linalg.cholesky(left.T @ left).T)
        for block in _blocks(left):
            block[:] = block @ straighten
        return left
    # Vectors of size zero are arbitrary; Householder's QR still makes them orthonormal.
    left, triangle = np.linalg.qr(left)
    left *= np.copysign(1.0, np.diag(triangle))
    return left
