"""log_cpm, the refusal of raw counts, and the airway analysis."""

import numpy as np
import pytest

import tdufe

RESPONDERS = ["DUSP1", "KLF15", "PER1", "TSC22D3", "FKBP5", "C7", "CCDC69", "CRISPLD2"]


@pytest.fixture(scope="module")
def airway():
    return tdufe.log_cpm(tdufe.datasets.airway())


def test_log_cpm_uses_all_features_for_depth():
    counts = [[1_999_997, 999_990], [1, 0], [2, 10]]
    np.testing.assert_allclose(tdufe.log_cpm(counts), np.log2([[999_999, 999_990.5], [1.5, 10.5]]))
    assert len(tdufe.log_cpm(counts, min_samples=0)) == 3


def test_outlier_methods_on_airway(airway):
    assert len(airway) == 14_332
    assert tdufe.select(airway, "article", component=(0, 1)).selected.sum() == 212
    assert (
        215
        <= tdufe.select(airway, "optimized_sd", component=(0, 1), fdr=0.01).selected.sum()
        <= 245
    )


def test_calibrated_test_on_airway(airway):
    frame = tdufe.select(airway, along="treatment").to_frame()
    assert frame.selected[frame.symbol.isin(RESPONDERS)].sum() == 8
    paired = tdufe.categorical_regression(
        airway, "treatment", adjust_for="cell_line", moderated=True
    )
    assert frame.selected[paired.selected].mean() > 0.9


def test_shuffled_airway_gives_nothing(airway):
    rng, table = np.random.default_rng(0), airway.values.reshape(-1, 8)
    copies = (rng.permuted(table, axis=1).reshape(airway.shape) for _ in range(20))
    assert sum(tdufe.select(x, along=2).selected.any() for x in copies) <= 2


def test_the_baseline_is_refused_or_named(airway):
    with pytest.raises(ValueError, match="only the baseline"):
        tdufe.select(airway, component=(0, 0))
    assert "only the baseline" in repr(tdufe.select(airway, "article"))


@pytest.mark.parametrize("choice", [{}, {"along": "treatment"}, {"method": "article"}], ids=str)
def test_raw_counts_are_refused(airway, choice):
    raw = tdufe.datasets.airway()
    for counts in (raw, raw.sel(feature=airway.feature), raw * 1.01, raw[:500]):
        with pytest.raises(ValueError, match="raw counts.*log_cpm"):
            tdufe.select(counts, **choice)


@pytest.mark.parametrize(("mean", "spread"), [(0.5, 2), (20, 1.5), (1000, 1.05)])
def test_simulated_depth_is_refused_and_equal_depth_is_not(mean, spread):
    rng = np.random.default_rng(0)
    rates = mean * rng.lognormal(0, 1, (2000, 1, 1))
    with pytest.raises(ValueError, match="raw counts"):
        tdufe.select(rng.poisson(rates * np.geomspace(1 / spread, spread, 12).reshape(4, 3)))
    assert tdufe.select(rng.poisson(rates * np.ones((4, 3)))).selected.sum() < 5


def test_counts_with_a_signal_are_not_mistaken_for_depth():
    sim = tdufe.simulate(noise="counts", n_signal=100, seed=0)
    assert tdufe.select(sim.x).selected[sim.truth].mean() > 0.9


def test_a_change_of_composition_is_noted_and_median_ratio_removes_it():
    rng = np.random.default_rng(0)
    rates = rng.lognormal(5, 1, (2000, 1, 1)) * np.ones((2, 4))
    rates[:20, 1] *= 100
    counts = rng.poisson(rates)
    assert "move the same way" in repr(tdufe.select(tdufe.log_cpm(counts), along=1))
    selected = tdufe.select(tdufe.log_cpm(counts, median_ratio=True), along=1).selected
    assert selected[:20].all() and selected[20:].sum() < 8
