"""Keep working copies of the lessons up to date, and never overwrite one that was worked in.

A copy's metadata records the cells that it began with. Only cells are compared, because
JupyterLab rewrites the rest of a notebook whenever it is open.
"""

import json
from collections.abc import Collection
from copy import deepcopy
from hashlib import sha256
from itertools import count
from pathlib import Path

import nbformat
from nbformat import NotebookNode

_ORIGIN = "tdufe_origin"
# The lessons of version 0.1.0, which learners worked in directly, carry no such record.
_FIRST_RELEASE = {
    "50e6745368c5", "d45ad8725c49", "aae1a0ba5ede", "5f58739ca597", "5bb78beb9692", "4cb9a4ed8cec",
    "246ea55842a3", "9161a40b8a3c", "69763c6affd1", "039f1c9e9029", "968ae4235e76", "6fb42508ee3b",
}  # fmt: skip


def fingerprint(notebook: NotebookNode) -> str:
    # Shift-Enter in the last cell adds an empty one, which is no work.
    sources = [cell.source for cell in notebook.cells if cell.source.strip()]
    return sha256(json.dumps(sources).encode()).hexdigest()[:12]


def parsed(content: bytes) -> NotebookNode:
    """Read a notebook. A damaged one gives a stand-in that counts as changed, and is kept."""
    try:
        notebook = nbformat.v4.to_notebook_json(json.loads(content))
        fingerprint(notebook)  # fails unless every cell has its text
        return notebook
    except (ValueError, AttributeError, TypeError, KeyError):
        return nbformat.v4.new_notebook(cells=[nbformat.v4.new_raw_cell(repr(content))])


def is_untouched(path: Path) -> bool:
    copy = parsed(path.read_bytes())
    return fingerprint(copy) in {copy.metadata.get(_ORIGIN), *_FIRST_RELEASE}


def blank_copy(lesson: NotebookNode, without: Collection[str] = ()) -> NotebookNode:
    """The lesson with no outputs, and with no cell that has one of these tags."""
    copy = deepcopy(lesson)
    copy.cells = [c for c in copy.cells if set(c.metadata.get("tags", [])).isdisjoint(without)]
    for cell in copy.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    copy.metadata[_ORIGIN] = fingerprint(copy)
    return copy


def follow(blank: NotebookNode, path: Path) -> bool:
    """Create or update a copy, and its fresh copies. Say whether one of them is up to date."""
    if not path.exists():
        write(path, blank)
    current = False
    for copy in [path, *path.parent.glob(f"{path.stem}_fresh*.ipynb")]:
        if _began_as(parsed(copy.read_bytes()), blank):
            current = True
        elif is_untouched(copy):
            write(copy, blank)
            current = True
    return current


def _began_as(copy: NotebookNode, blank: NotebookNode) -> bool:
    if _ORIGIN in copy.metadata:
        return copy.metadata[_ORIGIN] == blank.metadata[_ORIGIN]
    # Work done in an original has no record. Does it hold every cell but the exercises?
    sources = {cell.source for cell in copy.cells}
    return all(c.source in sources or "exercise" in c.metadata.get("tags", []) for c in blank.cells)


def beside(path: Path, label: str) -> Path:
    """The first free name among lesson_label, lesson_label2, and so on."""
    names = (path.with_stem(f"{path.stem}_{label}{n if n > 1 else ''}") for n in count(1))
    return next(name for name in names if not name.exists())


def write(path: Path, content: NotebookNode | bytes) -> None:
    """Write all or nothing: half a notebook would count as a changed one for ever."""
    if not isinstance(content, bytes):
        content = f"{nbformat.writes(content)}\n".encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)
