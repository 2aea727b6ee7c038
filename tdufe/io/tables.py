"""Read an omics table: tell its features and samples from annotations and summary rows."""

import difflib
import re
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tdufe._input.checks import require_memory
from tdufe.io import files
from tdufe.io.files import NUMBER
from tdufe.io.names import MISSING, as_text, name_key, named_columns, positions, quoted, repeated

# What HTSeq, STAR and spreadsheet users add to the features.
_SUMMARY_ROW = re.compile(
    r"(__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"
    r"|(?i:(grand )?totals?|sum|合計):?"
)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass
class Table:
    values: np.ndarray  # features × samples
    features: np.ndarray
    annotations: list[tuple[str, np.ndarray]]
    ignored_columns: list[str]
    ignored_rows: list[str]


def read_table(source: Path | pd.DataFrame, samples: pd.Index, encoding: str) -> Table:
    """Read the columns of these samples, in this order."""
    if isinstance(source, Path):
        frame, decimal, notes = _parse_file(source, samples, encoding)
    else:
        require_memory(source.size, "Reading the table")
        frame, decimal, notes = source, ".", []
    frame = named_columns(frame)
    columns = _sample_columns(frame, samples)
    frame, features, summaries = _feature_rows(frame)
    values = np.array([_numbers(frame.iloc[:, i], features, decimal) for i in columns]).T
    table = Table(values.astype(float, order="C"), features, [], [], summaries + notes)
    for i in sorted(set(range(1, frame.shape[1])) - set(columns)):
        name, column = frame.columns[i], frame.iloc[:, i]
        if _is_annotation(column):
            text = ["" if cell == "NA" else cell for cell in as_text(column)]
            table.annotations.append((name, np.array(text, dtype=object)))
        else:
            table.ignored_columns.append(name)
    return table


def _parse_file(
    path: Path, samples: pd.Index, encoding: str
) -> tuple[pd.DataFrame, str, list[str]]:
    """Give the table, its decimal mark, and the notes among its rows."""
    lines = files.read_lines(path, encoding)
    # The second line of a GCT file gives its size, and in version 1.3 ends with the number of
    # rows that describe the samples.
    if gct := re.match(r"#1\.[23]\W*\n\d+\W\d+(?:\W\d+\W(\d+))?", "\n".join(lines[:2])):
        described = range(3, min(3 + int(gct[1] or 0), len(lines)))
        for n in (1, *described):
            lines[n] = "# " + re.split("[\t;,]", lines[n])[0]
    rows = files.find_rows(lines, *files.find_header(lines, samples), samples, path.name)
    require_memory(len(rows.lines) * len(rows.header), f"Reading {path.name}")
    columns = positions(rows.header, samples)

    def numbers_in(some_lines: list[str]) -> list[str]:
        split_rows = (files.split(line, rows.separator) for line in some_lines)
        cells = (row[i] for row in split_rows for i in columns if i < len(row))
        return list(filter(NUMBER.fullmatch, cells))

    numbers = numbers_in(rows.lines[:: len(rows.lines) // 50 + 1])
    decimal = "," if "".join(numbers).count(",") > "".join(numbers).count(".") else "."
    # The features' names are in or before the first column that has a heading.
    first_named = next((i for i, name in enumerate(rows.header) if name), 0)
    text = {i: str for i in range(first_named + 1) if i not in columns}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        missing = dict.fromkeys(columns, MISSING)
        frame = rows.parse(decimal=decimal, converters=text, na_values=missing)
    # pandas reads in blocks, and may have taken the 007 in one block of text for a number.
    if mixed := [i for i in frame.columns[frame.dtypes == "object"] if i not in text]:
        frame[mixed] = rows.parse(usecols=mixed, dtype=object)

    stores_numbers = path.suffix.lower() in files.WORKBOOKS and decimal == "."
    if not stores_numbers and not _proves_decimal(numbers, decimal):
        floats = frame[columns].select_dtypes(float).to_numpy()
        with_fractions = np.flatnonzero((floats > np.floor(floats)).any(axis=1))
        numbers += numbers_in([rows.lines[n] for n in with_fractions[:50]])
        _refuse_thousands(numbers, decimal, rows.separator, path.name)
    return frame.set_axis(rows.header, axis=1), decimal, rows.notes


def _proves_decimal(numbers: list[str], mark: str) -> bool:
    return any(mark in number and not _MAYBE_THOUSANDS.fullmatch(number) for number in numbers)


def _refuse_thousands(numbers: list[str], decimal: str, separator: str, file: str) -> None:
    """Refuse numbers such as 1.234, unless others show that their mark is a decimal one."""
    marked = [number for number in numbers if decimal in number]
    # A table printed with three decimals throughout has no bare integers; grouped counts do.
    has_integers = any(number.lstrip("-").isdigit() for number in numbers)
    is_usual_mark = decimal == ("," if separator == ";" else ".")
    if marked and not _proves_decimal(marked, decimal) and (has_integers or not is_usual_mark):
        raise ValueError(
            f"In {file}, {marked[0]!r} could mean {marked[0].replace(decimal, '')} or "
            f"{marked[0].replace(',', '.')}. Save it as .xlsx or without thousands separators, "
            "or pass a DataFrame from pandas.read_csv with thousands= or decimal=."
        )


def _sample_columns(frame: pd.DataFrame, samples: pd.Index) -> list[int]:
    position = {name_key(name): i for i, name in enumerate(frame.columns)}
    columns = positions(frame.columns, samples)
    if not columns and position and positions(as_text(frame.iloc[:, 0]), samples):
        raise ValueError(
            f"The table seems transposed: it has the samples ({quoted(samples)}) in rows. "
            "Give it a row for each feature, or pass pandas.read_csv(path, index_col=0).T."
        )
    if absent := [name for name in samples if name_key(name) not in position]:
        others = list(frame.columns.delete(columns))
        longer = [name for name in others if name_key(absent[0]) in name_key(name)]
        closest = difflib.get_close_matches(absent[0], longer or others, 1, 0 if longer else 0.6)
        hint = f" Is {absent[0]!r} the column {closest[0]!r}?" if closest else ""
        raise ValueError(
            f"The table has no column for {len(absent)} of the sheet's {len(samples)} samples: "
            f"{quoted(absent)}. Its other columns are {quoted(others)}.{hint} Correct the "
            f"names in the sheet's first column, {samples.name!r}, or delete those rows."
        )
    if twice := repeated(frame.columns[columns]):
        raise ValueError(f"The table has duplicate columns for {quoted(twice)}. Keep one of each.")
    if columns[0] == 0:
        raise ValueError(
            f"The table's first column is the sample {frame.columns[0]!r}. "
            "Put a column of feature names before it."
        )
    if (i := position.get(name_key(samples.name), 0)) and not _is_annotation(frame.iloc[:, i]):
        raise ValueError(
            f"The sample sheet seems to have no header: it starts with the sample "
            f"{samples.name!r}. Add a first row that names its columns."
        )
    return [position[name_key(name)] for name in samples]


def _feature_rows(frame: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray, list[str]]:
    """Give the rows that are features, their names, and the names of the summary rows."""
    names = pd.Index(as_text(frame.iloc[:, 0]), dtype=object)
    for row in np.flatnonzero(names == ""):
        if cells := list(filter(None, as_text(frame.iloc[row]))):
            raise ValueError(
                f"Data row {row + 1} of the table, with {quoted(cells)}, has no feature name in "
                "the first column. Name or delete it."
            )
    summaries = list(filter(_SUMMARY_ROW.fullmatch, names.tolist()))
    kept = ~names.isin(["", *summaries])
    features = names[kept]
    if features.empty:
        raise ValueError(
            "The table has a header and no rows. If it is a GEO series matrix of an RNA-seq "
            "study, look for the counts among the series' supplementary files."
        )
    if twice := features[features.duplicated()].unique().tolist():
        raise ValueError(
            f"The table has duplicate features: {quoted(twice)}. Put unique identifiers in "
            "its first column, or merge the rows, for example by their sum or mean."
        )
    return frame[kept], features.to_numpy(), summaries


def _is_annotation(column: pd.Series) -> bool:
    return column.dtype.kind not in "iuf" and any(
        cell not in MISSING and not NUMBER.fullmatch(cell) for cell in as_text(column)
    )


def _numbers(column: pd.Series, features: np.ndarray, decimal: str) -> np.ndarray:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
        return column.to_numpy()
    text = pd.Series(as_text(column), dtype=object)
    # Swapping the marks, not replacing one, leaves "1.234" unreadable among decimal commas.
    swap = str.maketrans("−,.", "-.," if decimal == "," else "-,.")
    numbers = pd.to_numeric(text.str.translate(swap), errors="coerce")
    if unreadable := text.index[numbers.isna() & ~text.isin(MISSING)].tolist():
        raise ValueError(
            f"Sample {column.name!r} has {text[unreadable[0]][:60]!r} for feature "
            f"{features[unreadable[0]]!r}, which is not a number ({len(unreadable)} in that "
            f"column). Write numbers with {decimal!r} as the decimal mark, without units or "
            "thousands separators, and leave missing values empty or write NA."
        )
    return numbers.to_numpy(float)
