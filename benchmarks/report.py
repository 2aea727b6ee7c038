"""Put a benchmark's tables into a page of the docs."""

import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a Markdown table, printing each row as it is computed."""
    lines = []
    for cells in (header, ["---"] * len(header)):
        lines.append(f"| {' | '.join(cells)} |")
    print(*lines, sep="\n")
    for cells in rows:
        lines.append(f"| {' | '.join(cells)} |")
        print(lines[-1], flush=True)
    return "\n".join(lines)


def versions() -> str:
    return f"Python {platform.python_version()} and NumPy {np.__version__} on {platform.system()}"


def store(page: str, name: str, text: str) -> None:
    """Replace what stands between the page's two comments of that `name`."""
    path = ROOT / "docs" / page
    section = re.compile(rf"(?<=<!-- {name} -->\n).*(?=<!-- /{name} -->)", re.DOTALL)
    updated = section.sub(lambda _: f"\n{text}\n\n", path.read_text(encoding="utf-8"))
    path.write_text(updated, encoding="utf-8")
