"""Lesson 11 on other designs, with only the paths and the factors changed."""

from itertools import product
from pathlib import Path

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt

TEMPLATE = Path(__file__).parents[2] / "notebooks" / "11_your_own_data.ipynb"
pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")


def run_template(factors, equal_groups=True):
    matplotlib.use("agg")
    namespace = {}
    with matplotlib.rc_context():
        for cell in nbformat.read(TEMPLATE, 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, namespace)
                namespace |= {"TABLE": "table.csv", "SAMPLES": "sheet.csv", "FACTORS": factors}
                namespace["EQUAL_GROUPS"] = equal_groups
    plt.close("all")


def write_files(n_samples, kind, effect=3):
    design = list(product(["r1", "r2"], ["x", "y"], ["$a^$", "b"], ["off", "on"]))[:n_samples]
    sheet = pd.DataFrame(
        design, [f"s{n}" for n in range(n_samples)], ["run", "site", "line", "drug"]
    )
    rng = np.random.default_rng(0)
    logs = rng.normal(8, 1, (400, 1)) + rng.normal(0, 0.3, (400, n_samples))
    logs[:20] += effect * (sheet.drug == "on").to_numpy() * np.tile([[1], [-1]], (10, 1))
    if kind == "counts":
        values = rng.poisson(2**logs * rng.uniform(1, 2, n_samples))
    else:
        values = logs
        values[-1, 0] = np.nan
    sheet.to_csv("sheet.csv", index_label="sample")
    pd.DataFrame(values, [f"{n:03}" for n in range(400)], sheet.index).to_csv("table.csv")


@pytest.mark.parametrize(
    ("factors", "n_samples", "kind"),
    [
        (["drug"], 6, "logs"),
        (["site", "line", "drug"], 16, "counts"),
        ([], 11, "counts"),
        (["drug"], 9, "logs"),
    ],
)
def test_other_designs(factors, n_samples, kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(n_samples, kind)
    run_template(factors, equal_groups=n_samples != 9)
    saved = pd.read_excel("results/run-001/features.xlsx", dtype={"feature": str})
    assert set(saved.feature[saved.selected]) >= {f"{n:03}" for n in range(20)}


def test_an_empty_selection_is_saved_and_a_second_run_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(8, "logs", effect=0)
    mine = Path("results/run-001/features.xlsx")
    mine.parent.mkdir(parents=True)
    mine.write_text("my notes")
    run_template(["line", "drug"])
    assert mine.read_text() == "my notes"
    assert {file.name for file in Path("results/run-002").iterdir()} == {
        "features.xlsx",
        "figure.png",
    }
