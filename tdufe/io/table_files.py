"""Turn a text or Excel file into a DataFrame: find its header, its rows and its decimal mark."""

import csv
import gzip
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

MISSING = ["", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]
_SEPARATORS = "\t;,| "
_WORKBOOKS = (".xlsx", ".xlsm")
_DAMAGE = (EOFError, KeyError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error)
_HEAD = 1000  # lines; a shorter file is always checked row by row
_ROWS_TO_INSPECT = 50
_COMMENT = re.compile(r'\s*"?[#!](?!\d)')  # "#1" is a name
NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def name_key(name: str) -> str:
    """Reduce a name to what counts in a comparison: no case, stray spaces or full-width forms."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def read_sheet(path: Path, factors: Sequence[str], encoding: str) -> pd.DataFrame:
    """Read a sample sheet, with every cell as text."""
    lines = _read_lines(path, encoding)
    layout = _find_layout(lines, factors, samples=())
    rows, _ = _collect_rows(path, lines, layout)
    return layout.parse(_as_file(rows), dtype=str)


def read_table(path: Path, samples: Sequence[str], encoding: str) -> pd.DataFrame:
    """Read a table. Its attrs hold the "decimal" mark and the "notes" found among the rows."""
    is_workbook = path.suffix.lower() in _WORKBOOKS
    if not is_workbook and (frame := _read_regular_table(path, samples, encoding)) is not None:
        return frame
    lines = _read_lines(path, encoding)
    layout = _find_layout(lines, samples, samples)
    if not layout.samples:
        # The first row and column are enough to show the user what the file has instead.
        below = lines[layout.start + 1 : _HEAD]
        frame = pd.DataFrame({0: [_split(line, layout.separator)[0] for line in below]})
        return frame.reindex(columns=range(len(layout.header))).set_axis(layout.header, axis=1)
    rows, notes = _collect_rows(path, lines, layout)
    cells = layout.sample_cells(rows[:: len(rows) // _ROWS_TO_INSPECT + 1])
    decimal = _decimal_mark(cells)
    frame = layout.parse_numbers(_as_file(rows), decimal, low_memory=False)
    frame.attrs["notes"] = notes
    if is_workbook and decimal == ".":
        return frame  # a workbook stores numbers, however it shows them
    fractional = _rows_with_fractions(frame, layout.samples)[:_ROWS_TO_INSPECT]
    cells += layout.sample_cells(rows[i] for i in fractional)
    if example := _ambiguous_number(cells, decimal, layout.separator):
        raise ValueError(
            f"In {path.name}, {example!r} could mean {example.replace(decimal, '')} or "
            f"{example.replace(',', '.')}: no number shows whether {decimal!r} marks thousands "
            "or decimals. Save the table as .xlsx or without thousands separators, or pass a "
            "DataFrame from pandas.read_csv with thousands= or decimal=."
        )
    return frame


@dataclass
class _Layout:
    start: int  # the header's line
    separator: str
    header: list[str]
    samples: list[int]  # positions in the header

    def parse(self, source: Path | io.BytesIO, **options: object) -> pd.DataFrame:
        frame = pd.read_csv(
            source,
            sep=self.separator,
            header=None,
            names=range(len(self.header)),  # pandas would rename duplicates, and so hide them
            keep_default_na=False,
            **options,
        )
        frame.columns = self.header
        return frame

    def parse_numbers(
        self, source: Path | io.BytesIO, decimal: str, **options: object
    ) -> pd.DataFrame:
        # The identifiers are in or before the first column that has a name.
        first_named = next(i for i, name in enumerate(self.header) if name)
        text = {i: str for i in range(first_named + 1) if i not in self.samples}
        missing = dict.fromkeys(self.samples, MISSING)
        # dtype= would do too, but makes pandas 2 box every number on the way.
        frame = self.parse(source, decimal=decimal, converters=text, na_values=missing, **options)
        frame.attrs["decimal"] = decimal
        return frame

    def sample_cells(self, rows: Iterable[str]) -> list[str]:
        split_rows = (_split(row, self.separator) for row in rows)
        return [cells[i] for cells in split_rows for i in self.samples if i < len(cells)]


def _as_file(rows: list[str]) -> io.BytesIO:
    return io.BytesIO("\n".join(rows).encode())


def _read_regular_table(path: Path, samples: Sequence[str], encoding: str) -> pd.DataFrame | None:
    """Let pandas read a long file unaided, which is fastest. Give None if a row needs a look."""
    head = _read_lines(path, encoding, _HEAD)
    if len(head) < _HEAD:
        return None
    layout = _find_layout(head, samples, samples)
    separator, above, below = layout.separator, head[: layout.start + 1], head[layout.start + 1 :]
    cells = layout.sample_cells(below[:_ROWS_TO_INSPECT])
    decimal = _decimal_mark(cells)
    if len(layout.samples) != len(samples) or _ambiguous_number(cells, decimal, separator):
        return None
    try:
        with _open(path, "rb") as file:
            content, notes = _without_last_comment(file.read(), separator, encoding)
        with warnings.catch_warnings(action="error", category=pd.errors.DtypeWarning):
            # Given a path, pandas is faster still.
            source = io.BytesIO(content) if notes or path.suffix.lower() == ".gz" else path
            frame = layout.parse_numbers(source, decimal, skiprows=len(above), encoding=encoding)
    except (ValueError, pd.errors.DtypeWarning, *_DAMAGE):
        return None
    frame.attrs["notes"] = notes

    textual = [i for i, dtype in enumerate(frame.dtypes) if dtype.kind not in "iuf"]
    text = "".join("".join(map(str, frame.iloc[:, i].tolist())) for i in textual)
    # pandas pads short rows without a word; the count of separators gives them away.
    expected = len(frame) * (len(layout.header) - 1) + "".join([*above, text]).count(separator)
    blocks = np.array_split(np.frombuffer(content, np.uint8), 1 + len(content) // 2**18)
    found = sum(np.count_nonzero(block == ord(separator)) for block in blocks)
    if found != expected or "\n" in text or '"' in text or set(textual) & set(layout.samples):
        return None
    lacks_last = frame.iloc[:, layout.samples[-1]].isna().to_numpy()
    has_empty_rows = frame[lacks_last].iloc[:, layout.samples].isna().all(axis=1).any()
    mark_is_known = any(decimal in cell for cell in cells)
    if has_empty_rows or (not mark_is_known and _rows_with_fractions(frame, layout.samples)):
        return None
    return frame


def _without_last_comment(content: bytes, separator: str, encoding: str) -> tuple[bytes, list[str]]:
    """Split off a closing comment, such as the one that ends every GEO series matrix."""
    start = content.rfind(b"\n", 0, -2) + 1
    if content[start : start + 1] in b"#!":
        line = content[start:].decode(encoding).strip()
        if _COMMENT.match(line) and separator not in line:
            return content[:start], [line]
    return content, []


def _open(path: Path, mode: str, encoding: str | None = None) -> IO:
    opener: Callable[..., IO] = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, mode, encoding=encoding)


def _read_lines(path: Path, encoding: str, limit: int | None = None) -> list[str]:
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
            with _open(path, "rt", encoding) as file:
                text = file.read() if limit is None else "".join(islice(file, limit))
        if "\0" in text:
            raise UnicodeError("the text holds NUL characters")
    except UnicodeError as error:
        raise ValueError(
            f"{path.name} is not {encoding} text. Save it as 'CSV UTF-8', or name its encoding: "
            "encoding='utf-16' for Excel's 'Unicode Text', 'cp1252' for Western European Windows, "
            "'cp932' for Japanese Windows."
        ) from error
    except _DAMAGE as error:
        raise ValueError(
            f"{path.name} is damaged, or is not a {suffix} file. Download or save it again."
        ) from error
    except LookupError:
        raise ValueError(
            f"Unknown encoding {encoding!r}. Try 'utf-8', 'utf-16' or 'cp1252'."
        ) from None
    if not text or text.isspace():
        raise ValueError(f"{path.name} is empty. Of a workbook, only the first sheet is read.")
    return text.removeprefix("\ufeff").split("\n")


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
    return list(islice((pair for pair in kept if pair[1].strip()), 200))


def _find_names(lines: list[str], names: Sequence[str]) -> tuple[int, str] | None:
    """Find the line, and the separator, that show the most of these names."""
    keys = set(map(name_key, names))
    names_look_like_data = all(map(NUMBER.fullmatch, keys))
    candidates, matches = _header_candidates(lines), []
    for separator in _SEPARATORS:
        for number, line in (pair for pair in candidates if separator in pair[1]):
            cells = _split(line, separator)
            # A name in the first cell alone marks a title, or a row of a transposed table.
            if keys.intersection(map(name_key, cells[1:])):
                found = len(keys.intersection(map(name_key, cells)))
                rank = (found, separator != " ", not _COMMENT.match(line), len(cells), -number)
                if found == len(keys) > 2 and not _COMMENT.match(line):
                    return number, separator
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


def _find_layout(lines: list[str], names: Sequence[str], samples: Sequence[str]) -> _Layout:
    """Find the header that holds these names, and mend it if R wrote it one field short."""
    start, separator = _find_names(lines, names) or _find_first_full_row(lines)
    header = _split(lines[start], separator)
    below = lines[start + 1 : start + _ROWS_TO_INSPECT]
    rows = [_split(line, separator) for line in below if line.strip() and not _COMMENT.match(line)]
    if not header[-1] and _positions(header[:1], samples):
        header.pop()  # a spreadsheet has padded it at the wrong end
    longer = [cells for cells in rows if len(cells) == len(header) + 1]
    if 2 * len(longer) > len(rows):
        header = ["", *header] if any(cells[-1] for cells in longer) else [*header, ""]
    return _Layout(start, separator, header, _positions(header, samples))


def _has_simple_quotes(line: str, separator: str) -> bool:
    return '"' not in line or (line.count('"') % 2 == 0 and f'{separator} "' not in line)


def _collect_rows(path: Path, lines: list[str], layout: _Layout) -> tuple[list[str], list[str]]:
    """Tell the rows of data from the notes, and refuse rows that pandas would pad or shift."""
    start, separator, columns = layout.start, layout.separator, layout.samples
    width = len(layout.header)
    rows, notes = [], []
    numbered = enumerate(lines[start + 1 :], start + 2)
    after_gap = False
    for number, line in numbered:
        is_plain = line[:2].lstrip('"')[:1].isalnum() and _has_simple_quotes(line, separator)
        if is_plain and not after_gap and line.count(separator) == width - 1:
            rows.append(line)
            continue

        is_comment = bool(_COMMENT.match(line))
        cells = _split(line, separator, () if is_comment else (text for _, text in numbered))
        if not any(cells):
            after_gap = True
            continue
        values = [cells[i] for i in columns if i < len(cells)]
        is_data = len(cells) == width and any(map(NUMBER.fullmatch, values))
        is_sentence = width > 1 and _filled_width(cells) == 1 and " " in cells[0]
        if (is_comment and not is_data) or (is_sentence and (after_gap or len(cells) < width)):
            notes.append(cells[0])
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
        rows.append(separator.join(quoted))
        after_gap = False
    return rows, notes


def _decimal_mark(cells: list[str]) -> str:
    numbers = "".join(filter(NUMBER.fullmatch, cells))
    return "," if numbers.count(",") > numbers.count(".") else "."


def _rows_with_fractions(frame: pd.DataFrame, columns: list[int]) -> list[int]:
    has_fraction = np.zeros(len(frame), dtype=bool)
    for i, dtype in enumerate(frame.dtypes):
        if dtype.kind == "f" and i in columns:
            values = frame.iloc[:, i].to_numpy()
            has_fraction |= values > np.floor(values)
    return np.flatnonzero(has_fraction).tolist()


def _ambiguous_number(cells: list[str], decimal: str, separator: str) -> str | None:
    """Give a number such as 1.234, if no other shows that its mark is a decimal one."""
    marked = [cell for cell in cells if decimal in cell and NUMBER.fullmatch(cell)]
    if not marked or not all(map(_MAYBE_THOUSANDS.fullmatch, marked)):
        return None
    # A table printed with three decimals throughout has no bare integers; grouped counts do.
    has_integers = any(cell.lstrip("-").isdigit() for cell in cells)
    is_usual_mark = decimal == ("," if separator == ";" else ".")
    return marked[0] if has_integers or not is_usual_mark else None
