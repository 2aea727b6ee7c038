"""What each plot draws, against values worked out here without the plotting code."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from matplotlib import pyplot as plt
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose

import tdufe
from tdufe import plot
from tdufe.plot.drawing import ORANGE

SIM = tdufe.simulate(200, (4, 3), mu=6, seed=0)
DONORS, TIMES = ["d1", "d2", "d3", "d4"], ["0 h", "6 h", "24 h"]
X = xr.DataArray(
    SIM.x,
    {
        "feature": [f"g{i}" for i in range(200)],
        "donor": DONORS,
        "time": TIMES,
        "symbol": ("feature", [f"S{i}" if i % 2 else "" for i in range(200)]),
    },
    ("feature", "donor", "time"),
)
DEC = tdufe.hosvd(X)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def heights(ax):
    return [bar.get_height() for bar in ax.patches]


def centres(ax):
    return [bar.get_center()[0] for bar in ax.patches]


def line(ax, label):
    (found,) = (line for line in ax.lines if line.get_label() == label)
    return np.array(found.get_data(), dtype=float)


def ticks(axis):
    assert list(axis.get_ticklocs()) == list(range(len(axis.get_ticklocs())))
    return [label.get_text() for label in axis.get_ticklabels()]


def image(ax):
    assert ax.yaxis_inverted() and not ax.xaxis_inverted()  # as a matrix is printed
    return ax.images[0].get_array()


def test_pvalue_histogram():
    ax = plot.pvalue_histogram([0.01, 0.02, 0.03, 0.07, 0.07, 0.52, 0.93, 0.93])
    assert heights(ax) == [3, 2, *[0] * 8, 1, *[0] * 7, 2, 0]
    assert_allclose(centres(ax), np.arange(0.025, 1, 0.05))
    assert_allclose(line(ax, "if all were null")[1], 8 / 20)
    assert not ax.xaxis_inverted()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("P-value", "features")


def test_features_that_were_not_tested_are_not_drawn():
    selection = tdufe.select(np.concatenate([SIM.x, np.zeros((50, 4, 3))]), "article")
    assert sum(heights(plot.pvalue_histogram(selection))) == 200


def test_qq():
    ax = plot.qq([0.1, 1e-6, 1, 0, 0.01])
    expected = -np.log10([0.1, 0.3, 0.5, 0.7, 0.9])
    assert_allclose(ax.lines[0].get_data(), [expected, [300, 6, 2, 1, 0]])
    assert_allclose(line(ax, "if all were null"), [[0, 1], [0, 1]])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("expected −log₁₀ P", "observed −log₁₀ P")


def test_bh_line_selects_up_to_the_last_point_below_the_line():
    ax = plot.bh_line([0.9, 0.055, 0.001, 0.3, 0.05], 0.1, n_shown=4)
    assert_allclose(line(ax, "0.1 × rank / N"), [[1, 2, 3, 4], [0.02, 0.04, 0.06, 0.08]])
    assert_allclose(line(ax, "selected"), [[1, 2, 3], [0.001, 0.05, 0.055]])
    assert_allclose(line(ax, "others"), [[4], [0.3]])
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_yscale()) == ("rank", "P-value", "log")


def test_bh_line_takes_the_selections_fdr():
    ax = plot.bh_line(tdufe.select(X, "article", fdr=0.2))
    assert_allclose(line(ax, "0.2 × rank / N")[1], np.arange(1, 26) / 1000)


def test_sd_scan():
    selection = tdufe.select(X, "optimized_sd")
    curve, chosen = plot.sd_scan(selection).lines
    assert_allclose(curve.get_data(), [selection.scan.trials, selection.scan.unevenness])
    assert_allclose(chosen.get_xdata(), selection.scan.sd)


def test_sample_vector():
    ax = plot.sample_vector(DEC, "time", 1)
    assert_allclose([centres(ax), heights(ax)], [range(3), DEC.factors[2][:, 1]], atol=1e-12)
    assert ticks(ax.xaxis) == TIMES
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("time", "entry of vector 1")


def test_sample_vector_in_halves():
    ax, (a, b, c) = plot.sample_vector(DEC, 2, halves=True), DEC.factors[2][:, 0]
    assert_allclose(line(ax, "first half"), [[0], [a]])
    assert_allclose(line(ax, "second half"), [[1, 2], [b, c]])
    assert_allclose([mean.get_segments()[0][0, 1] for mean in ax.collections], [a, (b + c) / 2])


def test_feature_vector():
    points = np.array([range(200), DEC.factors[0][:, 1]])
    assert_allclose(plot.feature_vector(DEC, 1).lines[-1].get_data(), points)
    ax = plot.feature_vector(DEC, 1, truth=SIM.truth)
    assert_allclose(line(ax, "true features"), points[:, :10])
    assert_allclose(line(ax, "others"), points[:, 10:])


def test_core():
    ax, sizes = plot.core(DEC, (2, 1)), np.abs(DEC.core[:, 2, 1])
    assert_allclose([centres(ax), heights(ax)], [range(12), sizes], atol=1e-12)
    marked = [to_hex(bar.get_facecolor()) == to_hex(ORANGE) for bar in ax.patches]
    assert np.flatnonzero(marked).tolist() == [sizes.argmax()]
    assert ax.get_ylabel() == "|core[:, 2, 1]|"


def test_core_slice():
    ax, limit = plot.core_slice(DEC, 1), np.abs(DEC.core[1]).max()
    assert_allclose(image(ax), DEC.core[1])
    assert ax.images[0].get_clim() == (-limit, limit)
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("donor vector", "time vector")


def test_pattern_on_a_grid():
    selection = tdufe.select(X)
    for given, values in ((selection, selection.pattern), (X[3], SIM.x[3])):
        ax = plot.pattern(given)
        assert_allclose(image(ax), values)
        assert (ticks(ax.yaxis), ticks(ax.xaxis)) == (DONORS, TIMES)
        assert (ax.get_ylabel(), ax.get_xlabel()) == ("donor", "time")


def test_pattern_on_one_axis():
    ax = plot.pattern(xr.DataArray([2, -1, 0.5], {"time": TIMES}))
    assert heights(ax) == [2, -1, 0.5]
    assert ticks(ax.xaxis) == TIMES


def test_heatmap():
    ax, rows = plot.heatmap(X, [5, 2], label="symbol"), SIM.x[[5, 2]].reshape(2, 12)
    assert_allclose(image(ax), rows - rows.mean(axis=1, keepdims=True))
    assert ticks(ax.yaxis) == ["S5", "g2"]
    assert "d1" in ticks(ax.xaxis)[1] and "6 h" in ticks(ax.xaxis)[1]
    assert ticks(plot.heatmap(X, SIM.truth).yaxis) == [f"g{i}" for i in range(10)]


def test_heatmap_shows_high_as_red_and_leaves_missing_values_out():
    ax = plot.heatmap(pd.DataFrame([[1, np.nan, 5]], columns=list("abc")))
    assert image(ax).tolist() == [[-2, None, 2]]
    (low_red, _, low_blue, _), _, (high_red, _, high_blue, _) = ax.images[0].to_rgba(image(ax))[0]
    assert low_blue > low_red and high_red > high_blue


@pytest.fixture(scope="module")
def compared():
    """Two runs with 4 true features of 10. "some" finds 3 and 1 of them, and 0 and 2 others."""
    picks = [[0, 1, 2], [0, 8, 9]]
    runs = []
    for chosen in picks:
        x = np.ones((10, 4))
        x[chosen] = 0
        runs.append(tdufe.Simulation(x, np.arange(10) < 4))
    return tdufe.compare(runs, {"some": lambda x: x[:, 0], "all": lambda x: np.zeros(10)})


def test_confusion(compared):
    ax = plot.confusion(compared, "some")
    assert_allclose(image(ax), [[2 / 4, 2 / 4], [1 / 6, 5 / 6]])
    written = {text.get_position(): text.get_text() for text in ax.texts}
    assert written == {(0, 0): "2.00", (1, 0): "2.00", (0, 1): "1.00", (1, 1): "5.00"}
    assert (ticks(ax.xaxis), ticks(ax.yaxis)) == (["selected", "left out"], ["true", "null"])
    assert ax.get_title() == "some"


@pytest.mark.parametrize(
    ("measure", "means", "error", "label"),
    [
        ("tp", [2, 4], 2, "true features"),
        ("fp", [1, 6], 2, "null features"),
        ("fdr", [1 / 3, 0.6], 2 / 3, "false discovery rate"),
    ],
)
def test_comparison(compared, measure, means, error, label):
    ax = plot.comparison(compared, measure)
    assert_allclose([bar.get_width() for bar in ax.patches], means)
    whisker = ax.collections[0].get_segments()[0][:, 0]
    assert_allclose(whisker, [means[0] - error, means[0] + error])
    assert ticks(ax.yaxis) == ["some", "all"]
    assert ax.get_xlabel().startswith(label)
