"""Small files that are easy to misread, each followed by its relatives."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tdufe.io import files, read_tensor, tables

CASES = Path(__file__).parent / "cases"
TABLE, SHEET = CASES / "genotypes" / "table.tsv", CASES / "bz2" / "sheet.csv"
VALUES = [[10, 11, 12, 13], [17, 18, 19, 20], [24, 25, 26, 27]]


def case(name, factors=(), **options):
    (table,) = (CASES / name).glob("table.*")
    return read_tensor(table, CASES / name / "sheet.csv", factors, **options)


def sheet_of(*levels):
    return pd.DataFrame({"sample": ["s1", "s2", "s3", "s4"], "cond": levels})


@pytest.fixture
def written(tmp_path):
    def write(text, name="file.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(("name", "n_ignored"), [("gct_1_3", 2), ("old_htseq", 5), ("bz2", 0)])
def test_only_the_features_are_read(name, n_ignored):
    x = case(name)
    assert x.values.tolist() == VALUES
    assert x.feature.values.tolist() == ["g0", "g1", "g2"]
    assert x.cond.values.tolist() == list("aabb")
    assert len(x.attrs["ignored_rows"]) == n_ignored


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("numbered_rows", "first column is unnamed.* 'sample'"),
        ("short_sheet_row", "Line 3 of sheet.csv"),
        ("excel_error", "'s2' has '#DIV/0!' for feature 'g1'"),
        ("maxquant", "Is 's1' the column 'LFQ intensity s1'"),
    ],
)
def test_refusals(name, message):
    with pytest.raises(ValueError, match=message):
        case(name)


def test_the_size_of_a_gct_file_is_not_taken_for_its_header(written):
    table = written("#1.3\t\t\t\n1\t3\t0\t1\nid\t3\t0\t1\ndose\t5\t5\t0\ng\t7\t8\t9\n")
    x = read_tensor(table, pd.DataFrame({"id": [0, 1, 3]}), [])
    assert x.values.tolist() == [[8, 9, 7]]


def test_row_numbers_are_refused_only_where_another_column_could_name_the_samples(written):
    table, sheet = (CASES / "numbered_rows" / name for name in ("table.tsv", "sheet.csv"))
    for doubtful in (pd.read_csv(sheet), written("sample cond\n1 1 a\n2 3 b\n3 2 a\n4 4 b\n")):
        with pytest.raises(ValueError, match="may hold row numbers"):
            read_tensor(table, doubtful, "cond")
    for clear in (pd.read_csv(sheet, index_col=0), written(",cond,day\n1,a,1\n3,b,1\n2,a,2\n")):
        x = read_tensor(table, clear, [])
        assert x.cond.sel(sample=["1", "2", "3"]).values.tolist() == list("aab")


def test_spellings_that_recur_are_distinct_levels():
    with pytest.warns(UserWarning, match="'Aa', 'aa' .* kept apart"):
        assert case("genotypes", "cond").cond.values.tolist() == ["Aa", "aa"]


@pytest.mark.parametrize(
    "levels", [("control", "Control", "control", "control"), ("a b", "a b", "a  b", "a  b")]
)
def test_slips_are_merged(levels):
    with pytest.warns(UserWarning, match="were merged"):
        x = read_tensor(TABLE, sheet_of(*levels), [])
    assert set(x.cond.values) == {levels[0]}


def test_a_short_row_is_not_filled_from_a_later_column(written):
    with pytest.raises(ValueError, match="Line 3 .* has 5 cells where the header has 6"):
        read_tensor(written("id,s1,s2,s3,s4,length\ng,1,2,3,4,900\nh,1,3,4,800\n"), SHEET, [])


def test_missing_levels_are_empty_and_cannot_make_an_axis():
    assert case("unknown_level").sex.values.tolist() == ["F", "", "M", ""]
    with pytest.raises(ValueError, match="no 'sex' for 's2', 's4'"):
        case("unknown_level", "sex")
    x = read_tensor(TABLE, sheet_of("n/a", "N/A", None, "#N/A"), [])
    assert x.cond.values.tolist() == [""] * 4
    levels = ["None", "null", "Na", "0"]
    assert read_tensor(TABLE, sheet_of(*levels), "cond").cond.values.tolist() == levels


def test_excels_own_missing_value_is_missing(tmp_path):
    workbook = openpyxl.load_workbook(CASES / "excel_error" / "table.xlsx")
    workbook.active["C3"] = "#N/A"
    workbook.save(tmp_path / "table.xlsx")
    x = read_tensor(tmp_path / "table.xlsx", SHEET, [])
    np.testing.assert_array_equal(x[1], [17, np.nan, 19, 20])


def test_each_file_may_have_its_own_encoding():
    with pytest.raises(ValueError, match=r"sheet.csv is not utf-16.*\('utf-16', 'utf-8'\)"):
        case("two_encodings", encoding="utf-16")
    x = case("two_encodings", encoding=("utf-16", "utf-8"))
    assert x.values.tolist() == VALUES
    assert x.cond.values.tolist() == ["µa", "µa", "b", "b"]


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zip"])
def test_compressed_files_are_read_whole_or_refused(tmp_path, suffix):
    path = tmp_path / f"table.csv.{suffix}"
    pd.read_table(TABLE).to_csv(path, index=False)
    assert read_tensor(path, SHEET, []).values.tolist() == VALUES
    for damaged in (path.read_bytes()[:-30], TABLE.read_bytes()):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="damaged"):
            read_tensor(path, SHEET, [])


@pytest.mark.parametrize("factors", [1, None, [0, 1], ["cond", 2.5]])
def test_factors_must_be_names(factors):
    with pytest.raises(TypeError, match=r"by name. For none, pass \[\]"):
        read_tensor(TABLE, SHEET, factors)


def test_memory_is_asked_for_before_the_values_are_parsed(monkeypatch):
    def allow_ten_values(n_values, job):
        if n_values > 10:
            raise MemoryError(f"{job}: {n_values}")

    for module in (files, tables):
        monkeypatch.setattr(module, "require_memory", allow_ten_values)
    for table in (CASES / "bz2" / "table.tsv.bz2", pd.read_table(TABLE)):
        with pytest.raises(MemoryError, match="Reading .*: 15"):
            read_tensor(table, SHEET, [])
