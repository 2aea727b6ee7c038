"""Run a benchmark on every core, and put its tables into a page of the docs."""

import os
import platform
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import sem
from threadpoolctl import threadpool_limits

ROOT = Path(__file__).resolve().parent.parent


def in_parallel(function: Callable[..., Any], *arguments: Iterable) -> list:
    """Like `map`, with a single-threaded process on each core."""
    os.environ["TQDM_DISABLE"] = "1"
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        return list(pool.map(function, *arguments))


def mean_and_error(values: Any, digits: int) -> str:
    return f"{np.mean(values):.{digits}f} ± {sem(np.asarray(values, dtype=float)):.{digits}f}"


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
