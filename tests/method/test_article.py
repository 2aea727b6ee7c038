"""Every number of the article, against values computed with R and rTensor."""

import json
from pathlib import Path

import numpy as np
import pytest

import tdufe
from tdufe.data.article_data import RStream

REFERENCE = json.loads((Path(__file__).parents[1] / "data" / "article.json").read_text())
FIRST = REFERENCE["dataset_0"]


def assert_agrees(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=0)


@pytest.mark.parametrize("seed", REFERENCE["r_stream"])
def test_random_stream(seed):
    assert_agrees(RStream(int(seed)).uniform(4), REFERENCE["r_stream"][seed]["runif"])
    assert_agrees(RStream(int(seed)).normal(4), REFERENCE["r_stream"][seed]["rnorm"])


def test_data():
    sim = tdufe.article_data()
    assert_agrees([sim.x.sum(), np.sum(sim.x**2)], [FIRST["sum"], FIRST["sum_of_squares"]])
    assert_agrees(sim.x[[0, 999]], [FIRST["feature_0"], FIRST["feature_999"]])
    assert np.flatnonzero(sim.truth).tolist() == list(range(10))


def test_decomposition():
    core, (u, v, w) = tdufe.hosvd(tdufe.article_data().x, (10, 6, 6))
    assert_agrees(np.abs(core[:, 0, 0]), FIRST["abs_core_feature_axis"])
    assert_agrees(np.abs(core[0, :, 0]), FIRST["abs_core_j_axis"])
    assert_agrees(np.abs(u[:15, 0]), FIRST["abs_u_feature_0_first_15"])
    assert_agrees(np.abs([v[:, 0], w[:, 0]]), [FIRST["abs_u_j_0"], FIRST["abs_u_k_0"]])


@pytest.mark.parametrize(
    ("name", "run"),
    [
        ("tensor", lambda x: tdufe.select(x, "article")),
        ("tensor", lambda x: tdufe.select(x, "article", component=(0, 0))),
        ("additive", lambda x: tdufe.categorical_regression(x, "additive")),
        ("four_cell", lambda x: tdufe.categorical_regression(x, "four_cell")),
        ("two_group", lambda x: tdufe.categorical_regression(x, "two_group")),
    ],
)
def test_selections(name, run):
    result = run(tdufe.article_data().x)
    assert_agrees(result.pvalues[:15], FIRST[name]["p_first_15"])
    assert_agrees(result.qvalues[:15], FIRST[name]["q_first_15"])
    assert np.flatnonzero(result.selected).tolist() == FIRST[name]["selected"]


def test_hundred_runs():
    methods = {"tensor": "article", "additive": "additive", "two_group": "two_group"}
    totals = tdufe.compare(tdufe.article_runs(), methods).runs.groupby("method").sum()
    for name, expected in REFERENCE["datasets_5_to_104"].items():
        assert totals.tp[name] == expected["true_positives"]
        assert totals.fp[name] == expected["false_positives"]
