"""Turn a text or Excel file into a DataFrame: find its header, its rows and its decimal mark."""

import csv
import gzip
import io
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

MISSING = ["", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]
_SEPARATORS = "\t;,| "
_WORKBOOKS = (".xlsx", ".xlsm")
_ROWS_TO_INSPECT = 200
_COMMENT = re.compile(r'\s*"?[#!](?!\d)')  # "#1" is a name
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def name_key(name: str) -> str:
    """Reduce a name to what counts in a comparison: no case, stray spaces or full-width forms."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass
class _Body:
    """The rows under a header, each still a line of text, so that pandas can parse them in bulk."""

    header: list[str]
    separator: str
    rows: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def parse(self, **options: object) -> pd.DataFrame:
        frame = pd.read_csv(
            io.BytesIO("\n".join(self.rows).encode()),
            sep=self.separator,
            names=range(len(self.header)),  # pandas would rename duplicates, and so hide them
            skipinitialspace=True,
            keep_default_na=False,
            low_memory=False,
            **options,
        )
        frame.columns = self.header
        return frame

    def cells(self, rows: Iterable[int], columns: list[int]) -> list[str]:
        split_rows = (_split(self.rows[row], self.separator) for row in rows)
        return [cells[i] for cells in split_rows for i in columns if i < len(cells)]


def read_sheet(path: Path, factors: Sequence[str], encoding: str) -> pd.DataFrame:
    """Read a sample sheet, with every cell as text."""
    lines = _read_lines(path, encoding)
    start, separator = _find_names(lines, factors) or _find_first_full_row(lines)
    body = _collect_rows(path, lines, start, separator, samples=())
    return body.parse(dtype=str)


def read_table(path: Path, samples: Sequence[str], encoding: str) -> pd.DataFrame:
    """Read a table. Its attrs hold the "decimal" mark and the "notes" found among the rows."""
    lines = _read_lines(path, encoding)
    start, separator = _find_names(lines, samples) or _find_first_full_row(lines)
    if not _positions(_split(lines[start], separator), samples):
        # Enough to show the user what the file has instead.
        rows = [_split(line, separator) for line in lines[start : start + _ROWS_TO_INSPECT]]
        return (
            pd.DataFrame([row[:1] for row in rows[1:]])
            .reindex(columns=range(len(rows[0])))
            .set_axis(rows[0], axis=1)
        )
    body = _collect_rows(path, lines, start, separator, samples)
    columns = _positions(body.header, samples)
    spread = range(0, len(body.rows), len(body.rows) // _ROWS_TO_INSPECT + 1)
    cells = body.cells(spread, columns)
    numbers = "".join(filter(_NUMBER.fullmatch, cells))
    decimal = "," if numbers.count(",") > numbers.count(".") else "."

    # The identifiers are in or before the first column that has a name.
    first_named = next(i for i, name in enumerate(body.header) if name)
    frame = body.parse(
        decimal=decimal,
        dtype={i: str for i in range(first_named + 1) if i not in columns},
        na_values=dict.fromkeys(columns, MISSING),
    )
    if decimal == "," or path.suffix.lower() not in _WORKBOOKS:
        floats = [i for i, dtype in enumerate(frame.dtypes) if i in columns and dtype.kind == "f"]
        fractional = np.zeros(len(frame), dtype=bool)
        for i in floats:
            values = frame.iloc[:, i].to_numpy()
            fractional |= values > np.floor(values)
        cells += body.cells(np.flatnonzero(fractional)[:_ROWS_TO_INSPECT], columns)
        _refuse_ambiguous_numbers(path, cells, decimal, separator)
    frame.attrs = {"decimal": decimal, "notes": body.notes}
    return frame


def _read_lines(path: Path, encoding: str) -> list[str]:
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {path}. Check the name; a relative path starts from {Path.cwd()}."
        )
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsb", ".ods", ".numbers", ".zip"):
        raise ValueError(f"Cannot read {path.name}: save the table as .xlsx, .csv or .tsv.")
    try:
        if suffix in _WORKBOOKS:
            cells = pd.read_excel(path, header=None, dtype=str, na_filter=False, engine="openpyxl")
            text = cells.to_csv(sep="\t", header=False, index=False, lineterminator="\n")
        else:
            with (gzip.open if suffix == ".gz" else open)(path, "rt", encoding=encoding) as file:
                text = file.read().removeprefix("\ufeff")
        if "\0" in text:
            raise UnicodeError("the text holds NUL characters")
    except UnicodeError as error:
        raise ValueError(
            f"{path.name} is not {encoding} text. Save it as 'CSV UTF-8', or name its encoding: "
            "encoding='utf-16' for Excel's 'Unicode Text', 'cp1252' for Western European Windows, "
            "'cp932' for Japanese Windows."
        ) from error
    except (EOFError, KeyError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(
            f"{path.name} is damaged, or is not a {suffix} file. Download or save it again."
        ) from error
    if not text or text.isspace():
        raise ValueError(f"{path.name} is empty. Of a workbook, only the first sheet is read.")
    return text.split("\n")


def _split(line: str, separator: str, following: Iterable[str] = ()) -> list[str]:
    """Split a row into cells, drawing on the following lines while a quotation is open."""
    lines = (f"{text}\n" for text in chain([line], following))
    try:
        cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell of absurd length: the separator is wrong, or a quote never closes
        cells = [line]
    return [cell.strip() for cell in cells] or [""]


def _positions(cells: Sequence[str], names: Sequence[str]) -> list[int]:
    keys = set(map(name_key, names))
    return [i for i, cell in enumerate(cells) if name_key(cell) in keys]


def _header_candidates(lines: list[str]) -> list[tuple[int, str]]:
    # GEO's "!" lines repeat the sample names, and there may be hundreds of them.
    numbered = enumerate(lines)
    kept = (pair for pair in numbered if not pair[1].lstrip('"').startswith(("!", "##")))
    return list(islice((pair for pair in kept if pair[1].strip()), _ROWS_TO_INSPECT))


def _find_names(lines: list[str], names: Sequence[str]) -> tuple[int, str] | None:
    """Find the line, and the separator, that show the most of these names."""
    keys = set(map(name_key, names))
    names_look_like_data = all(map(_NUMBER.fullmatch, keys))
    matches = []
    for separator in _SEPARATORS:
        for number, line in _header_candidates(lines):
            cells = _split(line, separator)
            if found := len(keys.intersection(map(name_key, cells))):
                rank = (found, separator != " ", not _COMMENT.match(line), len(cells), -number)
                matches.append((rank, number, separator))
            is_full = sum(map(bool, cells)) >= len(keys) and not line.startswith("# ")
            if names_look_like_data and is_full:
                break  # further down, a row of counts could match by chance
    return max(matches)[1:] if matches else None


def _find_first_full_row(lines: list[str]) -> tuple[int, str]:
    """Find the separator that splits the lines most evenly, and the first line it fills."""
    candidates = [pair for pair in _header_candidates(lines) if not pair[1].startswith("# ")]
    best, found = 0, (candidates[0][0] if candidates else 0, "\t")
    for separator in _SEPARATORS:
        if separator == " " and (best or not lines[found[0]].startswith('"')):
            break  # unless R has quoted them, spaces are part of the names
        rows = {number: _split(line, separator) for number, line in candidates}
        widths = {number: _filled_width(cells) for number, cells in rows.items()}
        for width, count in Counter(w for w in widths.values() if w > 1).most_common(1):
            if count > best:
                # R leaves the row names without a heading.
                starts = (
                    number
                    for number, filled in widths.items()
                    if filled >= width
                    or (len(rows[number]) == width - 1 and lines[number][0] == '"')
                )
                best, found = count, (next(starts), separator)
    return found


def _filled_width(cells: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(cells) if cell), default=0)


def _read_header(lines: list[str], separator: str, samples: Sequence[str]) -> list[str]:
    """Split the first line, and mend the header that R writes one field short."""
    header = _split(lines[0], separator)
    below = (line for line in lines[1:] if line.strip() and not _COMMENT.match(line))
    rows = [_split(line, separator) for line in below]
    if not header[-1] and _positions(header[:1], samples):
        header.pop()  # a spreadsheet has padded it at the wrong end
    longer = [cells for cells in rows if len(cells) == len(header) + 1]
    if 2 * len(longer) > len(rows):
        return ["", *header] if any(cells[-1] for cells in longer) else [*header, ""]
    return header


def _collect_rows(
    path: Path, lines: list[str], start: int, separator: str, samples: Sequence[str]
) -> _Body:
    """Set blank rows and notes aside, and refuse the rows that pandas would pad or shift."""
    header = _read_header(lines[start : start + _ROWS_TO_INSPECT], separator, samples)
    body, width = _Body(header, separator), len(header)
    columns = _positions(header, samples)
    numbered = enumerate(lines[start + 1 :], start + 2)
    after_gap = False
    for number, line in numbered:
        is_plain = line[:2].lstrip('"')[:1].isalnum() and (
            '"' not in line or line.count('"') % 2 == 0
        )
        if is_plain and not after_gap and line.count(separator) == width - 1:
            body.rows.append(line)
            continue

        is_comment = bool(_COMMENT.match(line))
        cells = _split(line, separator, () if is_comment else (text for _, text in numbered))
        if not any(cells):
            after_gap = True
            continue
        values = [cells[i] for i in columns if i < len(cells)]
        is_data = len(cells) == width and any(map(_NUMBER.fullmatch, values))
        is_sentence = width > 1 and _filled_width(cells) == 1 and " " in cells[0]
        if (is_comment and not is_data) or (is_sentence and (after_gap or len(cells) < width)):
            body.notes.append(cells[0])
            continue

        where = f"Line {number} of {path.name}"
        if any("\n" in cell and cell.count(separator) >= max(width - 1, 1) for cell in cells):
            raise ValueError(
                f'{where} opens a quotation mark (") and does not close it. Remove it.'
            )
        if any(cells[width:]) or len(values) < len(columns):
            raise ValueError(
                f"{where}, which starts with {cells[0][:40]!r}, has {len(cells)} cells where the "
                f"header has {width}. Complete or delete the line, and quote any cell that holds "
                f"{separator!r}. If it is the last line, the file may have been cut off."
            )
        quoted = ['"' + cell.replace('"', '""') + '"' for cell in (cells + [""] * width)[:width]]
        body.rows.append(separator.join(quoted))
        after_gap = False
    return body


def _refuse_ambiguous_numbers(path: Path, cells: list[str], decimal: str, separator: str) -> None:
    marked = [cell for cell in cells if decimal in cell and _NUMBER.fullmatch(cell)]
    if not marked or not all(map(_MAYBE_THOUSANDS.fullmatch, marked)):
        return
    # A table printed with three decimals throughout has no bare integers; grouped counts do.
    is_usual_mark = decimal == ("," if separator == ";" else ".")
    if not is_usual_mark or any(cell.lstrip("-").isdigit() for cell in cells):
        raise ValueError(
            f"In {path.name}, {marked[0]!r} could mean {marked[0].replace(decimal, '')} or "
            f"{marked[0].replace(',', '.')}: no number shows whether {decimal!r} marks thousands "
            "or decimals. Save the table as .xlsx or without thousands separators, or pass a "
            "DataFrame from pandas.read_csv with thousands= or decimal=."
        )
