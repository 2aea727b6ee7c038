import tracemalloc

import numpy as np
import pytest
import tensorly as tl
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import tdufe
from tdufe.method import hosvd as textbook


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def assert_valid(x, dec):
    """Orthonormal factors, an all-orthogonal and ordered core, and exact reconstruction."""
    scale = np.linalg.norm(x) or 1
    for axis, factor in enumerate(dec.factors):
        np.testing.assert_allclose(factor.T @ factor, np.eye(factor.shape[1]), atol=1e-9)
        slices = tl.unfold(dec.core, axis) / scale
        overlaps = slices @ slices.T
        np.testing.assert_allclose(overlaps, np.diag(np.diag(overlaps)), atol=1e-10)
        assert (np.diff(np.diag(overlaps)) < 1e-10).all()
    np.testing.assert_allclose(tl.tucker_to_tensor(dec), x, atol=1e-11 * scale, rtol=0)


@given(
    st.tuples(st.integers(1, 60), array_shapes(min_dims=1, max_dims=3, max_side=4)).flatmap(
        lambda sizes: arrays(np.int8, (sizes[0], *sizes[1]))
    )
)
def test_invariants_with_ties_zeros_and_any_shape(x):
    assert_valid(x.astype(float), tdufe.hosvd(x))


@given(st.integers(0, 10**6), st.integers(5, 300), st.floats(0, 16))
def test_invariants_at_any_condition_number(seed, n_features, digits):
    rng = np.random.default_rng(seed)
    turn = np.linalg.qr(rng.normal(size=(12, 12)))[0]
    x = (rng.normal(size=(n_features, 12)) * np.logspace(0, -digits, 12) @ turn).reshape(-1, 4, 3)
    assert_valid(x, tdufe.hosvd(x))


@pytest.mark.parametrize("baseline", [0, 8, 300, 1e6])
@pytest.mark.parametrize("feature_rank", [1, 8])
@pytest.mark.parametrize(
    "shape", [(20_000, 6, 6), (3000, 4, 2), (500, 3, 4, 2), (20, 9, 8), (50, 40), (8, 70, 2)]
)
def test_agrees_with_lapack(shape, feature_rank, baseline):
    x = noise(*shape) * np.linspace(1, 3, np.prod(shape[1:])).reshape(shape[1:]) + baseline
    rank = (feature_rank, *(min(size, 6) for size in shape[1:]))
    for axis, factor in enumerate(tdufe.hosvd(x, rank).factors):
        vectors, sizes, _ = np.linalg.svd(tl.unfold(x, axis), full_matrices=False)
        gaps = np.abs(sizes[:, None] - sizes) + np.diag(np.full(len(sizes), np.inf))
        separated = np.flatnonzero((gaps.min(axis=0) > 0.01 * sizes)[: rank[axis]])
        theirs = vectors[:, separated] * np.sign(
            np.sum(vectors[:, separated] * factor[:, separated], axis=0)
        )
        np.testing.assert_allclose(factor[:, separated], theirs, atol=1e-7, rtol=0)


@pytest.mark.parametrize(
    "x",
    [
        np.zeros((50, 3, 2)),
        np.ones((50, 3, 2)),
        np.repeat(noise(500, 3, 1), 4, axis=2),
        noise(500, 6, 6) - noise(500, 6, 6).mean(axis=(1, 2), keepdims=True),
        np.pad(noise(2, 3, 3), ((0, 98), (0, 0), (0, 0))),
    ],
    ids=["zeros", "constant", "duplicate samples", "centred", "two features"],
)
def test_rank_deficient_input(x):
    assert_valid(x, tdufe.hosvd(x))


def test_every_form_of_input_gives_the_same_signs_and_values(tmp_path):
    x = (1000 * noise(40_000, 5, 4)).round()
    np.save(tmp_path / "x.npy", x)
    expected = tdufe.hosvd(x, (3, 5, 4))
    forms = [x.astype(np.float32), x.astype(np.int16), np.asfortranarray(x), xr.DataArray(x)]
    forms += [
        np.load(tmp_path / "x.npy", mmap_mode="r"),
        np.ma.masked_array(x),
        np.repeat(x, 2, 0)[::2],
    ]
    for form in forms:
        dec = tdufe.hosvd(form, (3, 5, 4))
        np.testing.assert_allclose(dec.core, expected.core, atol=1e-5)
        np.testing.assert_allclose(dec.factors[0], expected.factors[0], atol=1e-10)


@pytest.mark.parametrize("shape", [(200, 4, 3), (5, 4, 3)])
def test_sign_convention(shape):
    x = noise(*shape)
    features, *samples = tdufe.hosvd(x).factors
    for vectors in [x.reshape(len(x), -1).T @ features, *samples]:
        assert (vectors.max(axis=0) > -vectors.min(axis=0)).all()


@pytest.mark.parametrize("unit", [1e-300, 1e-160, 1e150, 1e300])
def test_extreme_units(unit):
    x = noise(100, 3, 4)
    np.testing.assert_allclose(tdufe.hosvd(x * unit).core / unit, tdufe.hosvd(x).core, atol=1e-9)


def test_integers_whose_squares_overflow():
    x = (noise(100, 3, 4) * 1e17).astype(np.int64)
    assert_valid(x.astype(float), tdufe.hosvd(x))


@pytest.mark.parametrize("prepare", [np.asarray, np.asfortranarray, lambda x: x + 1e6])
def test_memory_beyond_the_result_is_under_half_the_input(prepare):
    x = prepare(noise(150_000, 6, 6))
    tracemalloc.start()
    dec = tdufe.hosvd(x, (10, 6, 6))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak - dec.factors[0].nbytes < x.nbytes / 2


@pytest.mark.parametrize("shape", [(300, 4, 3), (5, 4, 3), (40, 6)])
def test_the_shortcut_gives_what_the_textbook_gives(shape):
    x = noise(*shape)
    dec = tdufe.hosvd(x)
    core, vectors = textbook.hosvd(x, dec.rank)
    np.testing.assert_allclose(np.abs(dec.core), np.abs(core), atol=1e-9)
    for ours, theirs in zip(dec.factors, vectors, strict=True):
        np.testing.assert_allclose(np.abs(ours), np.abs(theirs), atol=1e-9)
