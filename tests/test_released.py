"""Programs that follow the manual of version 0.1.0 keep working.

Each documented call, argument and attribute is used once. Where a default has since been
improved, the test asks for what both versions promise.
"""

import numpy as np
import pandas as pd
import pytest
import tensorly
import xarray as xr
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import tdufe
from tdufe import datasets

ARTICLE = tdufe.article_data()
SIM = tdufe.simulate(400, (6, 2), 30, 6, seed=1, pattern=np.tile([0, 1], (6, 1)))
X = xr.DataArray(
    SIM.x,
    {
        "feature": [f"g{i}" for i in range(400)],
        "donor": list("abcdef"),
        "dose": ["low", "high"],
        "arm": ("dose", ["control", "drug"]),
        "symbol": ("feature", [f"S{i}" for i in range(400)]),
    },
    ("feature", "donor", "dose"),
)
HIGH = np.tile([0.0, 1.0], (6, 1))
DIFFERENCE = (SIM.x[:, :, 1] - SIM.x[:, :, 0]).mean(axis=1)


def finds_the_truth(selection):
    return selection.selected[SIM.truth].sum() >= 27 and selection.selected[~SIM.truth].sum() <= 6


def test_readme_and_files(tmp_path):
    table, samples = datasets.example_files()
    counts = tdufe.read_tensor(table, samples, factors=["cell_line", "treatment"], encoding="utf-8")
    assert counts.sel(feature="ENSG00000000003", cell_line="N61311").values.tolist() == [679, 448]
    assert counts.attrs["ignored_columns"] == counts.attrs["ignored_rows"] == []

    selection = tdufe.select(tdufe.log_cpm(counts))
    assert "dexamethasone" in str(selection) or "untreated" in str(selection)
    result = tdufe.select(tdufe.log_cpm(counts), along="treatment")
    path = tdufe.save_table(result.to_frame().head(2000), tmp_path / "results" / "genes.xlsx")
    sheets = pd.read_excel(path, sheet_name=None, index_col=0)
    assert list(sheets) == ["results", "about"] and len(sheets["results"]) == 2000
    path = tdufe.save_table(frame=result.to_frame(), path=tmp_path / "genes.csv", overwrite=True)
    saved = pd.read_csv(path, index_col="symbol")
    assert len(saved) == 14_332 and saved.loc[["FKBP5", "DUSP1", "KLF15"], "selected"].all()


def test_datasets():
    counts, views = datasets.airway(), datasets.nutrimouse()
    assert dict(counts.sizes) == {"feature": 64102, "cell_line": 4, "treatment": 2}
    assert (counts["symbol"] != "").sum() == 35_329
    assert counts["sample"][0, 0] == "SRR1039508" and counts["average_read_length"][0, 0] == "126"
    assert views["gene"].shape == (120, 40) and views["lipid"].shape == (21, 40)
    assert set(views["gene"]["genotype"].values) == {"wt", "ppar"}
    assert set(views["lipid"]["diet"].values) == {"coc", "fish", "lin", "ref", "sun"}


def test_read_tensor_from_dataframes():
    table = pd.DataFrame({"gene": ["g1", "g2"], "b": [3, 4], "a": [1, 2]})
    sheet = pd.DataFrame({"sample": ["a", "b"], "dose": [0.5, 2]})
    x = tdufe.read_tensor(table=table, samples=sheet, factors="dose")
    assert x.sel(dose="0.5").values.tolist() == [1, 2]
    assert tdufe.read_tensor(table, sheet, []).dims == ("feature", "sample")


def test_the_articles_numbers():
    assert ARTICLE.x[0, 0, :3].round(3).tolist() == [3.263, 3.272, 1.071]
    result = tdufe.compare(tdufe.article_runs(), ["article", "additive"])
    assert result.summary["tp"].to_dict() == {"article": 8.03, "additive": 1.55}
    assert tdufe.categorical_regression(ARTICLE.x, "four_cell").selected.sum() == 9
    assert_array_equal(tdufe.select(ARTICLE.x).selected, ARTICLE.truth)


def test_compare():
    names = ["article", "optimized_sd", "calibrated", "additive", "four_cell", "two_group"]
    runs = tdufe.simulate_runs(n_runs=2, seed=1, n_features=300, mu=5)
    result = tdufe.compare(simulations=runs, methods=[*names, "moderated"], fdr=0.1)
    assert isinstance(result, tdufe.Comparison) and len(result.runs) == 14
    assert (result.summary["tp"] >= 9).all()
    assert_allclose(result.summary[["tp", "fn", "fp", "tn"]].sum(axis=1), 300)
    assert {"fdr", "fdr_se", "tp_se", "fp_se"} <= set(result.summary)

    mine = {
        "name": "article",
        "selection": lambda x: tdufe.select(x, "article"),
        "pvalues": lambda x: tdufe.select(x, "article").pvalues,
    }
    summary = tdufe.compare([tdufe.Simulation(ARTICLE.x, ARTICLE.truth)], mine).summary
    assert summary["tp"].nunique() == 1 and np.isinf(summary["tp_se"]).all()


def test_simulate_draws_the_same_data_from_a_seed():
    sim = tdufe.simulate(n_features=50, shape=(5, 2), n_signal=3, mu=4, sigma=2, seed=7)
    expected = np.random.default_rng(7).normal(0, 2, (50, 5, 2))
    expected[:3, :2, :1] += 4
    assert_allclose(sim.x, expected)
    assert np.flatnonzero(sim.truth).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("settings", "holds"),
    [
        ({"pattern": "trend", "mu": 100}, lambda x: (np.diff(x[0, :, 0]) < -10).all()),
        ({"noise": "normal"}, lambda x: abs(stats.kurtosis(x[10:], None)) < 0.2),
        ({"noise": "heavy", "tail_df": 5}, lambda x: stats.kurtosis(x[10:], None) > 2),
        ({"noise": "skewed"}, lambda x: stats.skew(x[10:], None) > 1.5),
        ({"noise": "counts"}, lambda x: len(np.unique(x[10:])) < 12),
        ({"spread": 0.5}, lambda x: 0.45 < np.log(x[10:].std(axis=(1, 2))).std() < 0.6),
        ({"baseline": 8}, lambda x: 7.7 < x.mean() < 8.3),
        ({"batch": 3}, lambda x: 5.5 < (x[..., ::2] - x[..., 1::2]).mean(axis=(1, 2)).std() < 6.5),
        ({"mixed_signs": True, "mu": 9}, lambda x: x[0, 0, 0] > 5 > -5 > x[1, 0, 0]),
        ({"shuffle": True, "mu": 20}, lambda x: np.flatnonzero(x.max(axis=(1, 2)) > 10)[-1] > 9),
    ],
)
def test_simulate_settings(settings, holds):
    assert holds(tdufe.simulate(seed=0, **settings).x)


def test_hosvd():
    dec = tdufe.hosvd(X)
    assert isinstance(dec, tdufe.Decomposition)
    assert_allclose(tensorly.tucker_to_tensor(dec), SIM.x, atol=1e-9)
    assert "6 donor × 2 dose" in str(dec.labels)
    assert dec.checked_component([0, 1]) == (0, 1)
    small = tdufe.hosvd(x=SIM.x, rank=(3, 2, 2))
    assert_allclose(small.core, dec.core[:3, :2], atol=1e-9)
    assert [vectors.shape for vectors in small.factors] == [(400, 3), (6, 2), (2, 2)]


def test_benjamini_hochberg():
    qvalues = tdufe.benjamini_hochberg(pvalues=[0.01, 0.04, 0.03, 0.8])
    assert_allclose(qvalues, [0.04, 0.16 / 3, 0.16 / 3, 0.8])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "calibrated", "fdr": 0.04},
        {"method": "optimized_sd"},
        {"method": "optimized_sd", "component": (0, 0)},
        {"component": (0, 0)},
        {"along": "dose"},
        {"along": "arm"},
        {"along": 2},
        {"pattern": HIGH},
        {"pattern": xr.DataArray(HIGH, X[0].coords)[::-1, ::-1]},
    ],
)
def test_select(options):
    assert finds_the_truth(tdufe.select(X, **options))


def test_the_articles_test():
    vector = np.linalg.svd(SIM.x.reshape(400, 12), full_matrices=False)[0][:, 0]
    for options, scores in (
        ({}, vector),
        ({"component": (0, 0)}, vector),
        ({"pattern": HIGH}, DIFFERENCE),
    ):
        expected = stats.chi2.sf(stats.zscore(scores, ddof=1) ** 2, 1)
        assert_allclose(tdufe.select(X, "article", **options).pvalues, expected, rtol=1e-6)


def test_a_selection():
    selection = tdufe.select(x=X, along="dose", fdr=0.1)
    assert isinstance(selection, tdufe.Selection) and selection.tested.all()
    assert_allclose(selection.qvalues, stats.false_discovery_control(selection.pvalues))
    assert_array_equal(selection.selected, selection.qvalues < selection.fdr)
    assert_allclose(selection.pattern, (HIGH - 0.5) / np.sqrt(3))
    assert_allclose(selection.effect, DIFFERENCE)
    frame = selection.to_frame()
    assert {"symbol", "pvalue", "qvalue", "selected", "effect", "direction"} <= set(frame)
    assert frame.loc["g0", "direction"].startswith("higher") and frame.attrs
    assert tdufe.select(X, "optimized_sd").scan.sd > 0


def test_missing_and_constant_features():
    x = SIM.x.copy()
    x[0, 0, 0], x[-1] = np.nan, 3
    with pytest.raises(ValueError, match="missing"):
        tdufe.select(x, missing="error")
    dropped, filled = (tdufe.select(x, missing=way) for way in ("drop", "mean"))
    assert np.flatnonzero(~dropped.tested).tolist() == [0, 399]
    assert dropped.pvalues[[0, 399]].tolist() == [1, 1]
    assert filled.selected[0] and filled.n_missing[:2].tolist() == [1, 0]


def test_regression():
    low, high = SIM.x[:, :, 0], SIM.x[:, :, 1]
    for design in ("dose", ["arm"], HIGH.reshape(12, 1)):
        plain = tdufe.categorical_regression(x=X, design=design, moderated=False, fdr=0.01)
        assert_allclose(plain.pvalues, stats.ttest_ind(high, low, axis=1).pvalue)
        assert_allclose(plain.effect, DIFFERENCE)
    paired = tdufe.categorical_regression(X, "dose", adjust_for="donor", moderated=False)
    assert_allclose(paired.pvalues, stats.ttest_rel(high, low, axis=1).pvalue)
    assert finds_the_truth(tdufe.categorical_regression(X, "dose", moderated=True))
    both = tdufe.categorical_regression(X, ["donor", "dose"])
    assert np.median(both.pvalues[SIM.truth]) < 0.01
    assert tdufe.categorical_regression(X, "additive").pattern is None


def test_views():
    views = datasets.nutrimouse()
    views = {name: view - view.mean("sample") for name, view in views.items()}
    vectors = tdufe.view_components(views=views, missing="error")
    assert len(vectors) == 40
    is_wild = views["gene"]["genotype"].values == "wt"
    matches = [abs(np.corrcoef(vectors[n], is_wild)[0, 1]) for n in range(3)]
    assert max(matches) > 0.7

    other = tdufe.simulate(400, (6, 2), 30, 6, seed=2, pattern=HIGH).x
    for options in ({}, {"method": "optimized_sd", "component": 0, "fdr": 0.05, "missing": "drop"}):
        selections = tdufe.select_views({"rna": SIM.x, "protein": other}, **options)
        assert list(selections) == ["rna", "protein"]
        assert all(selection.selected[:30].sum() >= 27 for selection in selections.values())


def test_log_cpm():
    assert tdufe.log_cpm([[999_999, 1_999_998], [1, 2]], 1.0).round(1).tolist() == [[19.9, 19.9]]
    counts = pd.DataFrame(
        {"a": [400, 300, 200, 100, 0], "b": [400, 300, 200, 1090, 10]}, index=list("vwxyz")
    )
    plain = tdufe.log_cpm(counts=counts, min_cpm=1, min_samples=2, median_ratio=False)
    pd.testing.assert_frame_equal(plain, np.log2(counts / counts.sum() * 1e6 + 0.5).drop("z"))
    corrected = tdufe.log_cpm(counts, 1, 0, median_ratio=True)
    assert len(corrected) == 5 and corrected.loc["w", "a"] == pytest.approx(corrected.loc["w", "b"])


def test_plots_take_their_documented_arguments():
    dec, selection = tdufe.hosvd(X), tdufe.select(X, "optimized_sd")
    result = tdufe.compare([ARTICLE], ["article"])
    calls = {
        "sample_vector": {"dec": dec, "axis": "donor", "component": 1, "halves": True},
        "feature_vector": {"dec": dec, "component": 1, "truth": SIM.truth},
        "core": {"dec": dec, "component": (0, 1)},
        "core_slice": {"dec": dec, "component": 1},
        "pattern": {"values": selection},
        "heatmap": {"x": X, "features": [3, 1], "centre": False, "label": "symbol"},
        "pvalue_histogram": {"pvalues": selection},
        "qq": {"pvalues": selection.pvalues},
        "bh_line": {"pvalues": selection, "fdr": 0.1, "n_shown": 5},
        "sd_scan": {"selection": selection},
        "confusion": {"result": result, "method": "article"},
        "comparison": {"result": result, "measure": "fdr"},
    }
    for name, arguments in calls.items():
        ax = Figure().subplots()
        assert getattr(tdufe.plot, name)(**arguments, ax=ax) is ax and ax.has_data(), name
