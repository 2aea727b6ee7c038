"""Write the lessons without solutions, answers or outputs, with the docs that they link to.

python tools/student_copies.py FOLDER

A file that exists already is never touched.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import nbformat

ROOT = Path(__file__).resolve().parent.parent


def student_lesson(path: Path) -> str:
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if not {"solution", "answer"} & set(cell.metadata.get("tags", []))
    ]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return nbformat.writes(notebook) + "\n"


def files() -> Iterator[tuple[Path, str]]:
    for path in sorted(ROOT.glob("notebooks/[01]?_*.ipynb")):
        yield path, student_lesson(path)
    for path in [*ROOT.glob("docs/*.md"), ROOT / "LICENSE-LESSONS"]:
        yield path, path.read_text(encoding="utf-8")


def write_copies(folder: Path) -> None:
    written = kept = 0
    for source, text in files():
        target = folder / source.relative_to(ROOT)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("x", encoding="utf-8") as file:
                file.write(text)
            written += 1
        except FileExistsError:
            kept += 1
    print(f"Wrote {written} files to {folder.resolve()}. Left {kept} that exist as they were.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    try:
        write_copies(parser.parse_args().folder.expanduser())
    except OSError as error:
        raise SystemExit(f"{error}. Choose a folder that you can write to.") from None
