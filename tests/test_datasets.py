import pandas as pd
import pytest
import xarray as xr

from tdufe import datasets
from tdufe.io import read_tensor


def test_airway_has_the_published_design_and_counts():
    counts = datasets.airway()
    assert dict(counts.sizes) == {"feature": 64102, "cell_line": 4, "treatment": 2}
    assert counts.treatment.values.tolist() == ["untreated", "dexamethasone"]
    first = counts.sel(feature="ENSG00000000003", cell_line="N61311")
    assert first.values.tolist() == [679, 448]
    assert first["sample"].values.tolist() == ["SRR1039508", "SRR1039509"]
    assert first.symbol == "TSPAN6"
    assert counts.symbol.sel(feature="LRG_99") == ""
    is_expressed = counts / counts.sum("feature") * 1e6 > 1
    assert (is_expressed.sum(["cell_line", "treatment"]) >= 4).sum() == 14332


def test_airway_labels_agree_with_the_biology():
    counts = datasets.airway().swap_dims(feature="symbol")
    assert counts.sel(symbol="XIST").sum("treatment").idxmax("cell_line") == "N061011"
    responder = counts.sel(symbol="FKBP5")
    assert (
        responder.sel(treatment="dexamethasone") > 4 * responder.sel(treatment="untreated")
    ).all()


def test_nutrimouse_views_share_forty_mice():
    views = datasets.nutrimouse()
    assert {name: view.shape for name, view in views.items()} == {
        "gene": (120, 40),
        "lipid": (21, 40),
    }
    for view in views.values():
        assert view.dims == ("feature", "sample")
        assert view["sample"].values.tolist() == [f"mouse{i:02}" for i in range(1, 41)]
        mice = pd.crosstab(view.genotype.values, view.diet.values)
        assert mice.shape == (2, 5)
        assert (mice == 4).all(axis=None)
    assert views["gene"].sel(feature="ACAT1", sample="mouse02") == -0.68
    assert abs(views["lipid"].sum("feature") - 100).max() < 0.5


def test_example_files_give_airway():
    x = read_tensor(*datasets.example_files(), factors=["cell_line", "treatment"])
    xr.testing.assert_identical(x, datasets.airway())


def test_bladder_agrees_with_what_r_prints():
    x = datasets.bladder()
    assert dict(x.sizes) == {"feature": 22283, "sample": 57}
    corners = x.sel(
        feature=["1007_s_at", "210532_s_at", "AFFX-TrpnX-M_at"],
        sample=["GSM71019", "GSM71049", "GSM71077"],
    )
    printed = [[10.1152, 9.8034, 9.0391], [9.3917, 9.8979, 8.3031], [3.4754, 3.7559, 3.5758]]
    assert abs(corners.values - printed).max() <= 0.005
    assert float(x.mean()) == pytest.approx(6.130185, abs=1e-5)
    assert corners.outcome.values.tolist() == ["Normal", "sTCC-CIS", "Biopsy"]
    assert corners.batch.values.tolist() == ["3", "2", "4"]
    assert pd.crosstab(x.cancer.values, x.batch.values).T.to_dict("list") == {
        "Biopsy": [0, 0, 0, 5, 4],
        "Cancer": [11, 14, 0, 0, 15],
        "Normal": [0, 4, 4, 0, 0],
    }


def test_data_stay_small_and_are_credited():
    folder = datasets.example_files()[0].parent
    notice = (folder / "NOTICE.txt").read_text(encoding="utf-8")
    files = [path for path in folder.iterdir() if path.name != "NOTICE.txt"]
    assert sum(path.stat().st_size for path in files) < 3_000_000
    assert [path.name for path in files if path.name not in notice] == []
