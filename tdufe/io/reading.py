"""Arrange a table of measurements as a labelled tensor, following a sample sheet."""

import difflib
import os
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice, product
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import xarray as xr

from tdufe._input.checks import listed
from tdufe.io.table_files import MISSING, NUMBER, name_key, read_sheet, read_table

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

# What HTSeq, STAR and spreadsheet users add to the features.
_SUMMARY_ROW = re.compile(
    r"__(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"
    r"|(?i:(grand )?totals?|sum|合計):?"
)


def read_tensor(
    table: Source, samples: Source, factors: str | Sequence[str], *, encoding: str = "utf-8"
) -> xr.DataArray:
    """Read a features × samples table, and give it one axis for each factor of the design.

    Parameters
    ----------
    table : path or pandas.DataFrame
        A row for each feature, named in the first column, and a column for each sample.
        A file may be delimited text, gzipped text or ``.xlsx``.
    samples : path or pandas.DataFrame
        The sample sheet: a row for each sample, named in the first column.
    factors : str or sequence of str
        Columns of the sheet that become axes. Every combination of their levels needs the
        same number of samples. ``[]`` keeps one axis of samples, and suits any design.
    encoding : str
        The encoding of text files.

    Returns
    -------
    xarray.DataArray
        Floats, NaN where missing, with dimensions ``("feature", *factors)`` and a last
        ``"replicate"`` if combinations repeat; ``("feature", "sample")`` without factors.
        Labels are text, in the order of the files. The names of the samples (``sample``),
        the sheet's other columns and the table's text columns are coordinates.
        ``attrs["ignored_columns"]`` and ``attrs["ignored_rows"]`` list what the table
        held besides.

    Raises
    ------
    ValueError
        If the files are ambiguous or do not fit each other; the message gives the remedy.

    Examples
    --------
    >>> table = pd.DataFrame({"gene": ["g1", "g2"], "b": [3, 4], "a": [1, 2]})
    >>> sheet = pd.DataFrame({"sample": ["a", "b"], "dose": ["low", "high"]})
    >>> read_tensor(table, sheet, "dose").sel(dose="high").values
    array([3., 4.])
    """
    if not all(isinstance(given, str | os.PathLike | pd.DataFrame) for given in (table, samples)):
        raise TypeError("Give the table and the sample sheet each as a path or a DataFrame.")
    if factors is None:
        raise TypeError("factors must list columns of the sample sheet. For none, pass [].")
    factors = [factors] if isinstance(factors, str) else list(factors)
    if not isinstance(samples, pd.DataFrame):
        samples = read_sheet(Path(samples).expanduser(), factors, encoding)
    else:
        samples = _with_names_first(samples, factors)
    heading, sheet = _tidy_sheet(samples, factors)
    order, axes = _lay_out(sheet, factors)
    names = sheet.index[order].tolist()

    if not isinstance(table, pd.DataFrame):
        table = read_table(Path(table).expanduser(), names, encoding)
    else:
        table = _with_names_first(table, names)
    decimal, notes = table.attrs.get("decimal", "."), table.attrs.get("notes", [])
    table.attrs = {}  # pandas would copy them for every column
    table = _with_named_columns(table)
    columns = _find_samples(table, names, heading)
    table, features, summaries = _feature_rows(table)
    values = _stack([_numbers(table.iloc[:, i], features, decimal) for i in columns])

    dims, shape = list(axes), [len(labels) for labels in axes.values()]
    coords: dict[str, tuple] = {"feature": ("feature", features)}
    coords |= {axis: (axis, labels) for axis, labels in axes.items()}
    coords["sample"] = (dims, np.reshape(names, shape))
    for name in sheet.columns.drop(factors):
        labels = sheet[name].to_numpy(str)[order].reshape(shape)
        coords[_unused_name(name, coords, "sheet_")] = (dims, labels)
    ignored = []
    for i in sorted(set(range(1, table.shape[1])) - set(columns)):
        name, column = table.columns[i], table.iloc[:, i]
        if _is_annotation(column):
            text = np.array(["" if cell == "NA" else cell for cell in _text(column)], dtype=object)
            coords[_unused_name(name, coords, "table_")] = ("feature", text)
        else:
            ignored.append(name)
    attrs = {"ignored_columns": ignored, "ignored_rows": summaries + notes}
    return xr.DataArray(values.reshape(-1, *shape), coords, ["feature", *dims], attrs=attrs)


def _text(values: pd.Series | pd.Index) -> list[str]:
    cells = np.asarray(values, dtype=object)
    # pandas turns whole numbers into floats as soon as one is missing.
    return [
        (str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)).strip()
        for cell in np.where(pd.isna(cells), "", cells).tolist()
    ]


def _listing(names: Iterable[str]) -> str:
    return listed([repr(name[:60]) for name in names], limit=8) or "none"


def _repeated(names: Sequence[str]) -> list[str]:
    counts = Counter(map(name_key, names))
    return list(dict.fromkeys(name for name in names if counts[name_key(name)] > 1))


def _unused_name(name: str, taken: Collection[str], prefix: str) -> str:
    while name in taken:
        name = prefix + name
    return name


def _with_names_first(frame: pd.DataFrame, data_columns: Sequence[str]) -> pd.DataFrame:
    """Move the index into the first column, unless it only numbers the rows."""
    numbers_rows = frame.index.name is None and frame.index.dtype.kind in "iu"
    first = "".join(_text(frame.columns[:1]))
    has_fractions = frame.iloc[:, :1].select_dtypes(float).mod(1).gt(0).any(axis=None)
    holds_data = has_fractions or name_key(first) in map(name_key, data_columns)
    if frame.shape[1] and numbers_rows and not holds_data:
        frame = frame.copy(deep=False)
    else:
        frame = frame.reset_index(allow_duplicates=True)
    frame.attrs = {}  # the user's own could be taken for those that read_table sets
    return frame


def _with_named_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Drop the empty margins of a spreadsheet, and number the other columns that lack a name."""
    names = _text(frame.columns)
    kept = [
        i for i, name in enumerate(names) if name or frame.empty or any(_text(frame.iloc[:, i]))
    ]
    frame = frame.iloc[:, kept] if len(kept) < len(names) else frame.copy(deep=False)
    frame.columns = [names[i] or f"column {i + 1}" for i in kept]
    return frame


def _tidy_sheet(frame: pd.DataFrame, factors: list[str]) -> tuple[str, pd.DataFrame]:
    """Give the heading of the sample names, and the other columns as text, indexed by sample."""
    frame = _with_named_columns(frame)
    if repeated := _repeated(factors) or _repeated(list(frame.columns)):
        raise ValueError(
            f"The factors or the sample sheet's columns repeat {_listing(repeated)}. "
            "Keep one of each name."
        )
    sheet = pd.DataFrame({name: _text(frame[name]) for name in frame.columns}, dtype=object)
    sheet = sheet[(sheet != "").any(axis=1)]
    if sheet.empty:
        raise ValueError("The sample sheet has no samples. It needs a header and a row for each.")
    heading = sheet.columns[0]
    spelling = {name_key(factor): factor for factor in factors}
    sheet = sheet.set_index(heading).rename(columns=lambda name: spelling.get(name_key(name), name))

    if absent := [factor for factor in factors if factor not in sheet.columns]:
        raise ValueError(
            f"The sample sheet has no factor {_listing(absent)}. Its first column, {heading!r}, "
            f"must name the samples; choose factors from the others: {_listing(sheet.columns)}."
        )
    if reserved := sorted({"feature", "sample"}.intersection(factors)):
        raise ValueError(f"A factor cannot be called {_listing(reserved)}. Rename that column.")
    if "" in sheet.index:
        row = _listing(sheet[sheet.index == ""].iloc[0])
        raise ValueError(f"The sample sheet's row with {row} names no sample. Name or delete it.")
    if repeated := _repeated(list(sheet.index)):
        raise ValueError(
            f"The sample sheet has duplicate samples: {_listing(repeated)}. "
            f"Its first column, {heading!r}, must name each sample once."
        )
    for name in sheet.columns:
        sheet[name] = _unify_spellings(sheet[name])
    return heading, sheet


def _unify_spellings(column: pd.Series) -> list[str]:
    first: dict[str, str] = {}
    levels = [first.setdefault(name_key(level), level) for level in column]
    if merged := _repeated(list(column.unique())):
        # Usually a slip, but the genotypes AA, Aa and aa must not be merged unnoticed.
        warnings.warn(
            f"In the sample sheet's column {column.name!r}, levels that differ only in case or "
            f"spacing were merged: {_listing(merged)}. If they are distinct, rename them.",
            stacklevel=4,
        )
    return levels


def _lay_out(sheet: pd.DataFrame, factors: list[str]) -> tuple[list[int], dict[str, list[str]]]:
    """Give the sheet's rows in the C order of the tensor, and the labels of each sample axis."""
    if not factors:
        return list(range(len(sheet))), {"sample": sheet.index.tolist()}
    for factor in factors:
        if unassigned := sheet.index[sheet[factor] == ""].tolist():
            raise ValueError(
                f"The sample sheet gives no {factor!r} for {_listing(unassigned)}. "
                "Fill in each row, also under merged cells, or delete it."
            )
    axes = {factor: sheet[factor].unique().tolist() for factor in factors}
    cells: dict[tuple[str, ...], list[int]] = {}
    for row, cell in enumerate(sheet[factors].itertuples(index=False, name=None)):
        cells.setdefault(cell, []).append(row)

    def describe(cell: tuple[str, ...]) -> str:
        return ", ".join(f"{factor}={level}" for factor, level in zip(factors, cell, strict=True))

    remedy = "Check the levels' spelling, or pass factors=[], which suits any design."
    if empty := list(islice((cell for cell in product(*axes.values()) if cell not in cells), 5)):
        raise ValueError(
            f"The design has empty cells: no sample has {' or '.join(map(describe, empty))}. "
            f"A tensor needs every combination of levels. {remedy}"
        )
    by_size: dict[int, tuple[str, ...]] = {}
    for cell, rows in cells.items():
        by_size.setdefault(len(rows), cell)
    if len(by_size) > 1:
        sizes = "; ".join(f"{describe(cell)} has {size}" for size, cell in by_size.items())
        raise ValueError(
            f"The design has unequal numbers of samples: {sizes}. "
            f"A tensor needs the same number for every combination of levels. {remedy}"
        )
    if (repeats := max(by_size)) > 1 and "replicate" in factors:
        raise ValueError(
            f"{repeats} samples share {describe(by_size[repeats])}. Leave 'replicate' out of "
            "factors, since repeats get that axis by themselves, or add the factor that is missing."
        )
    order = [row for cell in product(*axes.values()) for row in cells[cell]]
    if repeats > 1:
        axes["replicate"] = [str(number + 1) for number in range(repeats)]
    return order, axes


def _find_samples(table: pd.DataFrame, names: list[str], heading: str) -> list[int]:
    header = list(table.columns)
    position = {name_key(name): i for i, name in enumerate(header)}
    keys = set(map(name_key, names))
    if absent := [name for name in names if name_key(name) not in position]:
        in_rows = keys.intersection(map(name_key, _text(table.iloc[:, 0])))
        if len(absent) == len(names) and in_rows:
            raise ValueError(
                f"The table seems transposed: it has the samples ({_listing(names)}) in rows. "
                "Give it a row for each feature, or pass pandas.read_csv(path, index_col=0).T."
            )
        others = [name for name in header if name_key(name) not in keys]
        closest = difflib.get_close_matches(absent[0], others, n=1)
        hint = f" Is {absent[0]!r} the column {closest[0]!r}?" if closest else ""
        raise ValueError(
            f"The table has no column for {len(absent)} of the sheet's {len(names)} samples: "
            f"{_listing(absent)}. Its other columns are {_listing(others)}.{hint} Correct the "
            f"names in the sheet's first column, {heading!r}, or delete those rows."
        )
    if repeated := _repeated([name for name in header if name_key(name) in keys]):
        raise ValueError(
            f"The table has duplicate columns for {_listing(repeated)}. Rename or delete the extra."
        )
    if name_key(header[0]) in keys:
        raise ValueError(
            f"The table's first column is the sample {header[0]!r}. "
            "Put a column of feature names before it."
        )
    if (i := position.get(name_key(heading), 0)) and not _is_annotation(table.iloc[:, i]):
        raise ValueError(
            f"The sample sheet seems to have no header: it starts with the sample {heading!r}. "
            "Add a first row that names its columns."
        )
    return [position[name_key(name)] for name in names]


def _feature_rows(table: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray, list[str]]:
    """Give the rows that are features, their names, and the names of the summary rows."""
    names = np.array(_text(table.iloc[:, 0]), dtype=object)
    is_summary = np.array([bool(_SUMMARY_ROW.fullmatch(name)) for name in names], dtype=bool)
    for row in np.flatnonzero(names == ""):
        if cells := list(filter(None, _text(table.iloc[row]))):
            raise ValueError(
                f"Data row {row + 1} of the table, with {_listing(cells)}, has no feature name in "
                "the first column. Name or delete it."
            )
    kept = ~is_summary & (names != "")
    if not kept.any():
        raise ValueError(
            "The table has a header and no rows. If it is a GEO series matrix of an RNA-seq "
            "study, look for the counts among the series' supplementary files."
        )
    features = names[kept]
    if len(set(features)) < len(features):
        repeated = [name for name, count in Counter(features).items() if count > 1]
        raise ValueError(
            f"The table has duplicate features: {_listing(repeated)}. Put unique identifiers in "
            "its first column, or merge the rows, for example by their sum or mean."
        )
    return table if kept.all() else table[kept], features, names[is_summary].tolist()


def _parse_numbers(column: pd.Series, decimal: str) -> tuple[pd.Series, pd.Series]:
    """Give the numbers in a column of text, and the cells that are neither numbers nor missing."""
    text = pd.Series(_text(column), dtype=object)
    # Swapping the marks, not replacing one, leaves "1.234" unreadable among decimal commas.
    swap = str.maketrans("−,.", "-.," if decimal == "," else "-,.")
    numbers = pd.to_numeric(text.str.translate(swap), errors="coerce")
    return numbers, text[numbers.isna() & ~text.isin(MISSING)]


def _is_annotation(column: pd.Series) -> bool:
    return column.dtype.kind not in "iuf" and any(
        cell not in MISSING and not NUMBER.fullmatch(cell) for cell in _text(column)
    )


def _numbers(column: pd.Series, features: np.ndarray, decimal: str) -> np.ndarray:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
        return column.to_numpy()
    numbers, unreadable = _parse_numbers(column, decimal)
    if len(unreadable):
        raise ValueError(
            f"Sample {column.name!r} has {unreadable.iloc[0][:60]!r} for feature "
            f"{features[unreadable.index[0]]!r}, which is not a number "
            f"({len(unreadable)} in that column). Write numbers with {decimal!r} as the decimal "
            "mark, without units or thousands separators, and leave missing values empty or "
            "write NA."
        )
    return numbers.to_numpy(float)


def _stack(columns: list[np.ndarray]) -> np.ndarray:
    values = np.empty((len(columns[0]), len(columns)))
    # Transposing blocks that fit the processor's cache is several times faster than all at once.
    for start in range(0, len(values), 1000):
        block = slice(start, start + 1000)
        values[block] = np.array([column[block] for column in columns]).T
    return values
