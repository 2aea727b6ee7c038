import matplotlib.pyplot as plt
import numpy as np
import pytest
import xarray as xr

import tdufe

GROUP = np.array(["$b$", "a", "c"] * 6)


@pytest.fixture(scope="module")
def study():
    values = tdufe.simulate(300, (18,), 60, mu=4, pattern=GROUP == "a", seed=0).x
    sheet = {"group": ("sample", GROUP), "age": ("sample", np.sqrt(np.arange(18.0))[::-1])}
    x = xr.DataArray(values, sheet, ("feature", "sample"))
    yield x, tdufe.find_patterns(x)
    plt.close("all")


def test_the_overview_shows_r_squared_and_frames_the_column_followed(study):
    _, found = study
    ax = tdufe.plot.patterns(found)
    np.testing.assert_allclose(ax.images[0].get_array(), found.explained)
    assert [label.get_text() for label in ax.get_xticklabels()] == ["group", "age"]
    assert [tuple(np.round(frame.get_center())) for frame in ax.patches] == [(0, 0)]


def test_an_overview_of_nothing_says_so():
    found = tdufe.find_patterns(tdufe.simulate(200, n_signal=0, seed=0).x)
    assert tdufe.plot.patterns(found).texts[0].get_text() == "No pattern was found"


def test_a_pattern_is_ordered_and_coloured_by_the_column_it_follows(study):
    _, found = study
    ax = tdufe.plot.pattern(found[0])
    ax.figure.canvas.draw()
    assert [bar.get_height() for bar in ax.patches] == list(found[0].pattern.reshape(6, 3).T.flat)
    colours = [bar.get_facecolor() for bar in ax.patches]
    assert [len(set(colours[i : i + 6])) for i in (0, 6, 12)] == [1, 1, 1] < [len(set(colours))]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["$b$", "a", "c"]


def test_a_measurement_gives_a_scatter_plot(study):
    x, found = study
    dots = tdufe.plot.pattern(found[0], by="age").collections[0].get_offsets()
    np.testing.assert_allclose(dots, np.column_stack([x.age, found[0].pattern]))


def test_a_heat_map_can_be_ordered_by_a_column(study):
    x, _ = study
    for by, order in ("group", np.arange(18).reshape(6, 3).T.ravel()), ("age", np.arange(18)[::-1]):
        image = tdufe.plot.heatmap(x, [0, 1], centre=False, by=by).images[0].get_array()
        np.testing.assert_allclose(image, x.values[:2, order])
