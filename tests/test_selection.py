import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.multitest import multipletests

import tdufe

METHODS = ["calibrated", "article", "optimized_sd"]
SEEDS = st.integers(0, 10**6)


@pytest.fixture
def dosed():
    """Features 0–19 rise with the drug, 20–39 fall, and 40–99 differ between donors."""
    values = np.random.default_rng(0).normal(size=(600, 5, 2, 2))
    values[:20, :, 1] += 4
    values[20:40, :, 1] -= 4
    values[40:100, 0] += 9
    coords = {
        "feature": [f"g{n}" for n in range(600)],
        "donor": list("ABCDE"),
        "drug": ["no", "yes"],
    }
    return xr.DataArray(values, coords, ("feature", "donor", "drug", "replicate"))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=50))
def test_benjamini_hochberg_agrees_with_statsmodels(pvalues):
    expected = multipletests(pvalues, method="fdr_bh")[1]
    np.testing.assert_allclose(tdufe.benjamini_hochberg(pvalues), expected, atol=1e-300)


def reordered(seed, unit):
    rng = np.random.default_rng(seed)
    x = tdufe.simulate(400, mu=3, seed=rng).x
    orders = [rng.permutation(size) for size in x.shape]
    return x, unit * x[np.ix_(*orders)], orders[0]


@given(SEEDS, st.sampled_from([1e-200, -1.0, 3.7, 1e200]), st.sampled_from([None, (0, 0)]))
def test_article_pvalues_follow_order_and_ignore_units(seed, unit, component):
    x, other, order = reordered(seed, unit)
    ours, theirs = (tdufe.select(a, "article", component=component).pvalues for a in (x, other))
    np.testing.assert_allclose(theirs, ours[order], rtol=1e-8)


@settings(max_examples=15)
@given(SEEDS, st.sampled_from([1e-200, -1.0, 3.7, 1e200]))
def test_calibrated_pvalues_follow_levels_within_their_monte_carlo_error(seed, unit):
    x, other, order = reordered(seed, unit)
    ours, theirs = tdufe.select(x).pvalues[order], tdufe.select(other).pvalues
    n_null_scores = 100 * len(x)
    error_of_difference = np.sqrt(2 * (ours + 1 / n_null_scores) / n_null_scores)
    assert (np.abs(ours - theirs) < 5 * error_of_difference).all()


@settings(max_examples=10)
@given(SEEDS)
def test_calibrated_pvalues_follow_features_and_ignore_baselines(seed):
    rng = np.random.default_rng(seed)
    x, order = tdufe.simulate(300, seed=rng).x, rng.permutation(300)
    other = 7 * x[order] + rng.normal(50, 9, (300, 1, 1))
    np.testing.assert_allclose(
        tdufe.select(other).pvalues, tdufe.select(x).pvalues[order], atol=1e-4
    )


@pytest.mark.parametrize("method", METHODS)
def test_no_input_or_global_state_is_touched(method):
    x = tdufe.article_data().x
    x.flags.writeable = False
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    assert np.array_equal(tdufe.select(x, method).pvalues, tdufe.select(x, method).pvalues)
    assert np.array_equal(np.random.get_state()[1], state)  # noqa: NPY002


@pytest.mark.parametrize(
    ("method", "level"), [("calibrated", 1e3 / 3), ("article", 0), ("optimized_sd", 0)]
)
def test_constant_features_get_p_one_and_disturb_no_others(method, level):
    x = tdufe.article_data().x
    padded = tdufe.select(np.concatenate([np.full((3000, 6, 6), level), x]), method)
    assert (padded.pvalues[:3000] == 1).all()
    np.testing.assert_allclose(padded.qvalues[3000:], tdufe.select(x, method).qvalues)


def test_the_strongest_pattern_comes_first_in_the_result(dosed):
    sel = tdufe.select(dosed)
    assert repr(sel).startswith(
        "Pattern:  high where donor = A\nData:     600 features × 20 samples"
    )
    assert sel.selected[40:100].all()


@pytest.mark.parametrize("sign", [1, -1])
def test_along_and_directions(dosed, sign):
    frame = tdufe.select(sign * dosed, along="drug").to_frame()
    assert frame.selected[:40].all() and frame.selected[40:].sum() < 8
    up, down = ("g0", "g20")[::sign]
    assert frame.direction[up] == "higher where drug = yes"
    assert frame.direction[down] == "lower where drug = yes"
    np.testing.assert_allclose(frame.effect, sign * dosed.diff("drug").mean(dosed.dims[1:]))


def test_along_by_number_and_with_many_levels(dosed):
    sel = tdufe.select(dosed, along="donor")
    assert sel.selected[40:100].all() and not sel.selected[:40].any()
    assert np.ptp(sel.pattern, axis=(1, 2)).max() < 1e-12
    assert np.array_equal(tdufe.select(dosed, along=1).pvalues, sel.pvalues)


def test_along_a_coordinate_with_unequal_groups():
    values = np.random.default_rng(0).normal(size=(500, 11))
    values[:30, :4] += 5
    x = xr.DataArray(values, {"group": ("sample", list("aaaabbbbccc"))}, ("feature", "sample"))
    sel = tdufe.select(x, along="group")
    assert sel.selected[:30].all() and "high where group = a" in repr(sel)


@pytest.mark.parametrize("method", METHODS)
def test_component_tests_the_chosen_pattern(method):
    x = tdufe.simulate(2000, n_signal=0, seed=0).x
    x[:40] += 1.5 * np.outer([1, -1] * 3, [1, -1] * 3)
    x[40:60] += 1.5 * np.outer([1, 1, 0, 0, -1, -1], [1, 1, 0, 0, -1, -1])
    first, second = (tdufe.select(x, method, component=(n, n)).selected for n in (0, 1))
    assert first[:40].all() and first[40:60].sum() < 3
    assert second[40:60].sum() >= 18 and second[:40].sum() < 3


@pytest.mark.parametrize("seed", range(5))
def test_two_equally_strong_patterns_are_not_mixed(seed):
    x = tdufe.simulate(n_signal=0, seed=seed).x
    x[:50] += np.outer([1, -1] * 3, [1, -1] * 3)
    x[50:100] += np.outer([1, 1, 1, -1, -1, -1], [1, 1, 1, -1, -1, -1])
    selected = tdufe.select(x).selected
    fewer, more = sorted([selected[:50].sum(), selected[50:100].sum()])
    assert more >= 47 and fewer < 6


def test_a_given_pattern_keeps_its_sign_and_is_matched_by_name(dosed):
    pattern = xr.DataArray([0, 0, 0, 0, 5], {"donor": list("EDCBA")}, "donor")
    sel = tdufe.select(dosed, pattern=pattern)
    assert "high where donor = A" in repr(sel) and sel.selected[40:100].all()
    assert np.allclose(tdufe.select(dosed, pattern=sel.pattern.ravel()).pattern, sel.pattern)
    np.testing.assert_allclose(tdufe.select(dosed, pattern=-pattern).effect, -sel.effect)


def test_missing_values_are_dropped_or_filled_and_recorded():
    x = tdufe.article_data().x
    holed = x.copy()
    holed[3, 5, 5] = holed[500] = np.nan
    dropped, filled = (tdufe.select(holed, missing=option) for option in ("drop", "mean"))
    assert dropped.pvalues[3] == 1 and filled.selected[3] and filled.pvalues[500] == 1
    assert np.array_equal(
        dropped.pvalues[dropped.tested], tdufe.select(np.delete(x, [3, 500], 0)).pvalues
    )
    assert "2 features with 37 missing values were dropped" in repr(dropped)
    assert filled.to_frame().n_missing[[3, 500]].tolist() == [1, 36]
    assert np.isnan(holed[3, 5, 5])


def test_a_data_frame_and_its_annotations_carry_through():
    values = tdufe.simulate(200, (8,), seed=0).x
    names = [f"00{n}" for n in range(200)]
    assert tdufe.select(pd.DataFrame(values, names)).to_frame().index.tolist() == names
    clashing = xr.DataArray(values, {"pvalue": ("feature", names)}, ("feature", "sample"))
    assert tdufe.select(clashing).to_frame().pvalue_input.tolist() == names


@pytest.mark.parametrize("shape", [(3, 6, 6), (9, 2, 2), (12, 20, 20), (200, 1, 8), (200, 5, 1, 2)])
def test_small_wide_and_thin_input(shape):
    x = np.random.default_rng(0).normal(size=shape)
    halves = np.broadcast_to(np.arange(shape[-1]) % 2, shape[1:])
    for choice in (
        {},
        {"method": "article"},
        {"component": (0,) * (x.ndim - 1)},
        {"along": halves},
    ):
        sel = tdufe.select(x, **choice)
        assert ((sel.pvalues > 0) & (sel.pvalues <= 1)).all()
        assert np.isfinite(sel.effect).all() and f"{len(x)} features" in repr(sel)


def test_import_loads_no_plotting_or_statsmodels():
    code = (
        "import sys, tdufe; print({'matplotlib', 'statsmodels', 'tdufe.course'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("shape", [(6, 6), (4, 2)])
def test_one_noisy_sample_is_no_pattern(shape):
    sim = tdufe.simulate(5000, shape, 100, mu=4, spread=0.2, seed=0)
    sim.x[:, -1, -1] *= 2.5
    sel = tdufe.select(sim.x)
    assert sel.selected[sim.truth].sum() > 70 and sel.selected[~sim.truth].sum() < 15
    assert "unusually noisy" in repr(sel)


def test_series_are_matched_to_samples_by_name():
    frame = pd.DataFrame(tdufe.simulate(200, (8,), mu=5, seed=0).x, columns=list("abcdefgh"))
    group = pd.Series([1.0] * 4 + [0.0] * 4, frame.columns)
    for test in (
        lambda g: tdufe.select(frame, pattern=g),
        lambda g: tdufe.categorical_regression(frame, g),
    ):
        np.testing.assert_allclose(
            test(group.iloc[[7, 0, 3, 5, 1, 6, 2, 4]]).pvalues, test(group.values).pvalues
        )
        with pytest.raises(ValueError, match="one entry named 'a'"):
            test(group[1:])
    assert (tdufe.categorical_regression(frame, group).effect[:10] > 0).all()


def test_descriptions_pass_over_measurements_and_survive_stacked_axes(dosed):
    measured = dosed.assign_coords(quality=dosed[45].round(1).drop_vars("feature"))
    assert "high where donor = A\n" in repr(tdufe.select(measured))
    stacked = dosed.stack(run=dosed.dims[1:])
    assert "high where drug = yes" in repr(tdufe.select(stacked, along="drug"))


def test_the_optimised_sd_does_not_select_identical_features():
    assert not tdufe.select(np.tile(np.arange(-3.0, 5), (200, 1)), "optimized_sd").selected.any()
