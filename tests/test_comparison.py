"""Simulations, and the scoring of methods on them."""

import numpy as np
import pytest

import tdufe


def test_the_block_is_planted_where_the_article_says():
    sim = tdufe.simulate(20, (5, 4), 3, mu=2, sigma=0, mixed_signs=True)
    expected = np.zeros((20, 5, 4))
    expected[:3, :2, :2] = np.array([2, -2, 2])[:, None, None]
    assert np.array_equal(sim.x, expected) and sim.truth.sum() == 3


def test_shuffling_keeps_the_truth_with_its_features():
    sim = tdufe.simulate(sigma=0, shuffle=True, seed=0)
    assert np.array_equal(sim.x.any(axis=(1, 2)), sim.truth) and not sim.truth[:10].all()


@pytest.mark.parametrize("noise", ["normal", "heavy", "skewed", "counts"])
def test_every_noise_has_the_sd_asked_for(noise):
    x = tdufe.simulate(5000, n_signal=0, sigma=3, noise=noise, tail_df=8, seed=0).x
    assert x.std() == pytest.approx(3, rel=0.02)


def test_runs_differ_from_one_another_and_repeat_on_a_second_pass():
    runs = tdufe.simulate_runs(3, n_features=20)
    firsts = [sim.x[0, 0, 0] for sim in runs]
    assert len(set(firsts)) == 3 and firsts == [sim.x[0, 0, 0] for sim in runs]


def test_own_methods_are_scored_and_cannot_spoil_the_data():
    def first_twelve(x):
        x[:] = 0
        return (np.arange(len(x)) >= 12).astype(float)

    sims = [tdufe.article_data()] * 2
    methods = {"<b>": first_twelve, "none": lambda x: np.ones(len(x)), "theirs": "article"}
    result = tdufe.compare(iter(sims), methods)
    columns = ["tp", "fp", "fn", "tn", "fdr", "tp_se"]
    assert result.summary[columns].values.tolist() == [
        [10, 2, 0, 988, 2 / 12, 0],
        [0, 0, 10, 990, 0, 0],
        [10, 0, 0, 990, 0, 0],
    ]
    assert "&lt;b&gt;" in result._repr_html_() and "2 runs with 1,000 features" in repr(result)
