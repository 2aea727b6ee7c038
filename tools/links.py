"""The files of the repository that pages link to."""

import re
from collections.abc import Iterable
from pathlib import Path

import nbformat
from lesson_files import ROOT

_LINK = re.compile(r"\]\(([^):#\s]+)(?:#[^)]*)?\)")


def linked_from(page: Path) -> list[Path]:
    if page.suffix == ".ipynb":
        cells = nbformat.read(page, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    else:
        text = page.read_text(encoding="utf-8") if page.suffix == ".md" else ""
    text = re.sub(r"(?s)```.*?```|`.*?`|\$\$.*?\$\$", "", text)
    return [(page.parent / target).resolve() for target in _LINK.findall(text)]


def reachable(pages: Iterable[Path]) -> set[Path]:
    """These pages, and every file that a reader can get to from them."""
    found, waiting = set(), list(pages)
    while waiting:
        page = waiting.pop()
        if page not in found and page.is_file() and page.is_relative_to(ROOT):
            found.add(page)
            waiting += linked_from(page)
    return found
