"""A quick, seeded version of the tables in docs/power.md.

With some forty comparisons, each is allowed three standard errors.
"""

import numpy as np
import pytest

import tdufe

NOISES = [{}, {"spread": 0.4}, {"noise": "heavy"}, {"noise": "skewed"}, {"noise": "counts"}]


def summary(n_runs, method="calibrated", **settings):
    return tdufe.compare(tdufe.simulate_runs(n_runs, **settings), [method]).summary.iloc[0]


@pytest.mark.parametrize(
    ("settings", "n_runs", "target"),
    [
        ({}, 40, 9.2),
        ({"n_features": 100}, 40, 9.7),
        ({"n_features": 20_000}, 10, 7.0),
        ({"n_features": 20_000, "n_signal": 200}, 6, 190),
        ({"n_signal": 100}, 20, 98),
        ({"n_signal": 300}, 10, 294),
        ({"baseline": 8}, 40, 9.2),
        ({"spread": 0.4}, 40, 7.5),
        ({"noise": "heavy"}, 40, 8.7),
        ({"shuffle": True, "mixed_signs": True}, 40, 9.2),
        ({"pattern": "trend", "mu": 4}, 30, 8),
        ({"shape": (36,)}, 30, 9),
        ({"shape": (4, 4, 4)}, 30, 9),
        ({"shape": (4, 2), "n_signal": 50, "mu": 5}, 30, 45),
        ({"shape": (6,), "n_signal": 50, "mu": 5}, 30, 45),
    ],
    ids=str,
)
def test_calibrated_power_and_fdr(settings, n_runs, target):
    result = summary(n_runs, **settings)
    assert result.tp + 3 * result.tp_se >= target
    assert result.fdr - 3 * result.fdr_se <= 0.05


@pytest.mark.parametrize("shape", [(6, 6), (3, 2)], ids=str)
@pytest.mark.parametrize("noise", NOISES, ids=str)
def test_calibrated_keeps_quiet_on_pure_noise(noise, shape):
    result = summary(60, n_features=300, n_signal=0, shape=shape, **noise)
    assert result.fdr <= 0.05 + 3 * (0.05 * 0.95 / 60) ** 0.5


@pytest.mark.parametrize("choice", [{"component": (0, 0)}, {"along": 1}], ids=str)
def test_a_chosen_pattern_keeps_quiet_on_pure_noise(choice):
    result = summary(
        60, lambda x: tdufe.select(x, **choice), n_features=300, n_signal=0, noise="heavy"
    )
    assert result.fdr <= 0.05 + 3 * (0.05 * 0.95 / 60) ** 0.5


@pytest.mark.parametrize("choice", [{}, {"component": (0, 0)}, {"along": 1}], ids=str)
@pytest.mark.parametrize("noise", NOISES[:4], ids=str)
def test_pvalues_of_pure_noise_are_uniform(noise, choice):
    runs = tdufe.simulate_runs(10, n_signal=0, **noise)
    pvalues = np.concatenate([tdufe.select(sim.x, **choice).pvalues for sim in runs])
    for level in (0.01, 0.05, 0.5):
        error = np.sqrt(level * (1 - level) / len(pvalues))
        assert abs(np.mean(pvalues < level) - level) < 4 * error


def test_optimised_sd_finds_many_and_never_everything():
    assert summary(30, "optimized_sd", n_signal=100).tp >= 90
    runs = tdufe.compare(tdufe.simulate_runs(100), ["optimized_sd"]).runs
    assert runs.fp.max() < 10


def test_the_article_fails_where_the_lessons_say():
    assert summary(20, "article", n_signal=100).tp < 5
    assert summary(20, "article", spread=0.4).fdr > 0.8
