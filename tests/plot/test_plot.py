import io

import numpy as np
import pytest
import xarray as xr
from matplotlib.figure import Figure

import tdufe
from tdufe import plot

# Read as mathematics, these labels would make Matplotlib raise an error.
AWKWARD = r"$\nonsense^$"
VALUES = tdufe.simulate(200, (4, 2), mu=6, seed=0).x
COORDS = {"feature": [f"{AWKWARD}{n}" for n in range(200)], AWKWARD: [AWKWARD, "b"]}
X = xr.DataArray(VALUES, COORDS, ("feature", "donor", AWKWARD))
DEC, SEL = tdufe.hosvd(X), tdufe.select(X, "optimized_sd")
RESULT = tdufe.compare(tdufe.simulate_runs(3), {AWKWARD: "article"})


def drawn(function, *arguments, **options):
    ax = Figure().subplots()
    assert function(*arguments, ax=ax, **options) is ax
    ax.figure.savefig(io.BytesIO())
    return ax


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (plot.sample_vector, (DEC, AWKWARD)),
        (plot.feature_vector, (DEC,)),
        (plot.core, (DEC, (0, 1))),
        (plot.core_slice, (DEC,)),
        (plot.pattern, (SEL,)),
        (plot.pattern, (X[0],)),
        (plot.heatmap, (X, SEL.selected)),
        (plot.pvalue_histogram, (SEL,)),
        (plot.qq, ([0, 0.5, 1],)),
        (plot.bh_line, (SEL,)),
        (plot.sd_scan, (SEL,)),
        (plot.confusion, (RESULT, AWKWARD)),
        (plot.comparison, (RESULT,)),
    ],
)
def test_plots_use_the_given_axes_label_them_and_keep_text_as_text(function, arguments):
    ax = drawn(function, *arguments)
    assert ax.get_xlabel() and ax.get_ylabel()


def test_plots_show_the_right_numbers():
    bars = drawn(plot.core, DEC, (1, 0)).patches
    np.testing.assert_allclose([bar.get_height() for bar in bars], np.abs(DEC.core[:, 1, 0]))
    image = drawn(plot.heatmap, X, [5, 2], centre=False).images[0]
    np.testing.assert_allclose(image.get_array(), VALUES[[5, 2]].reshape(2, 8))
    assert sum(image.get_clim()) == 0
    assert len(drawn(plot.bh_line, SEL, n_shown=200).lines[-1].get_xdata()) == SEL.selected.sum()


@pytest.mark.parametrize("shape", [(8,), (3, 2, 2)])
def test_other_orders(shape):
    x = tdufe.simulate(100, shape, seed=0).x
    assert drawn(plot.pattern, tdufe.select(x)).has_data()
    assert drawn(plot.core_slice, tdufe.hosvd(x)).images[0].get_array().size == np.prod(shape)
