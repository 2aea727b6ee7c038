import csv
import os

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tdufe.io import save_table, saving

NAMES = ["007", "1-Mar", "=1+1", "遺伝子", "#N/A", "NA"]


@pytest.fixture
def results():
    columns = {
        "=symbol": ["TP53", "", "@SUM(A1)", "-2+3", "-", 'a, "b"\nc'],
        "pvalue": [1e-300, 2.5e-17, 0.5, 1.0, np.nan, 0.0],
        "selected": [True, True, False, False, False, True],
        "direction": [1, -1, 1, -1, 0, 1],
    }
    return pd.DataFrame(columns, index=NAMES)


def test_workbook_keeps_text_as_text_and_numbers_as_numbers(results, tmp_path):
    path = save_table(results, str(tmp_path / "new" / "genes.xlsx"))
    workbook = openpyxl.load_workbook(path)
    sheet = workbook["results"]
    assert workbook.sheetnames == ["results"]
    assert [cell.value for cell in sheet["A"]] == ["feature", *NAMES]
    assert {cell.data_type for cell in sheet["A"] + sheet[1]} == {"s"}
    assert [cell.value for cell in sheet["C"][1:]] == [1e-300, 2.5e-17, 0.5, 1, None, 0]
    assert sheet["D2"].value is True
    assert sheet["E3"].value == -1


def test_attrs_go_to_a_second_sheet(results, tmp_path):
    results.attrs = {"method": "=calibrated", "fdr": np.float64(0.05), "component": (0, 1)}
    sheet = openpyxl.load_workbook(save_table(results, tmp_path / "genes.xlsx"))["about"]
    assert list(sheet.values)[1:] == [
        ("method", "=calibrated"),
        ("fdr", 0.05),
        ("component", "(0, 1)"),
    ]
    assert sheet["B2"].data_type == "s"


def test_infinity_is_not_lost(tmp_path):
    path = save_table(pd.DataFrame({"t": [np.inf, -np.inf]}), tmp_path / "t.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook(path).active["B"]] == ["t", "Inf", "-Inf"]


def test_csv_neutralises_formulas_and_nothing_else(results, tmp_path):
    path = save_table(results, tmp_path / "genes.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbffeature,'=symbol,")
    with path.open(encoding="utf-8-sig", newline="") as file:
        names, symbols, pvalues, selected, direction = zip(*list(csv.reader(file))[1:], strict=True)
    assert names == ("007", "1-Mar", "'=1+1", "遺伝子", "#N/A", "NA")
    assert symbols == ("TP53", "", "'@SUM(A1)", "'-2+3", "-", 'a, "b"\nc')
    assert pvalues == ("1e-300", "2.5e-17", "0.5", "1.0", "", "0.0")
    assert selected[1:3] == ("TRUE", "FALSE")
    assert direction[:2] == ("1", "-1")


@pytest.mark.parametrize("name", ["genes.csv", "genes.xlsx"])
def test_overwrites_only_when_told_and_leaves_the_frame_alone(results, tmp_path, name):
    path, before = tmp_path / name, results.copy()
    path.write_text("earlier")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        save_table(results, path)
    assert path.read_text() == "earlier"
    assert save_table(results, path, overwrite=True) == path
    assert path.read_bytes() != b"earlier"
    assert list(tmp_path.iterdir()) == [path]
    pd.testing.assert_frame_equal(results, before)


def test_failed_write_keeps_the_earlier_file(results, tmp_path, monkeypatch):
    def fill_the_disk(table, path):
        path.write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr(saving, "_write_csv", fill_the_disk)
    path = tmp_path / "genes.csv"
    path.write_text("earlier")
    with pytest.raises(OSError, match="No space"):
        save_table(results, path, overwrite=True)
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("frame", "name", "message"),
    [
        (pd.DataFrame({"p": np.zeros(1_048_576)}), "a.xlsx", "1,048,576 rows.*csv"),
        (pd.DataFrame({"note": ["x" * 40_000]}), "a.xlsx", "32,767 characters"),
        (pd.DataFrame({"note": ["a\x01"]}), "a.xlsx", "control characters"),
        (pd.DataFrame({"p": [0.5]}), "a.xls", r"\.xlsx or \.csv"),
    ],
)
def test_refuses_what_the_format_cannot_hold(frame, name, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        save_table(frame, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["results", "results.xlsx"])
def test_a_folder_is_not_a_file(results, tmp_path, name):
    (tmp_path / name).mkdir()
    with pytest.raises(IsADirectoryError, match="is a folder. Name a file in it"):
        save_table(results, tmp_path / name, overwrite=True)


def test_a_file_is_not_a_folder(results, tmp_path):
    (tmp_path / "results").write_text("earlier")
    with pytest.raises(OSError, match="Cannot save .* save elsewhere"):
        save_table(results, tmp_path / "results" / "genes.csv")
    assert (tmp_path / "results").read_text() == "earlier"


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions and links")
@pytest.mark.parametrize("mode", [0o600, 0o664])
@pytest.mark.parametrize("name", ["genes.csv", "link.csv"])
def test_overwriting_keeps_permissions_and_links(results, tmp_path, name, mode):
    file, link = tmp_path / "genes.csv", tmp_path / "link.csv"
    file.write_text("earlier")
    group = max(os.getgroups(), default=os.getgid())
    os.chown(file, -1, group)
    file.chmod(mode)
    link.symlink_to(file)
    assert save_table(results, tmp_path / name, overwrite=True) == tmp_path / name
    assert link.is_symlink() and b"TP53" in file.read_bytes()
    assert (file.stat().st_mode & 0o777, file.stat().st_gid) == (mode, group)
