"""The order in which the lessons are read."""

from pathlib import Path

_READ_AFTER = {"primer_svd": "01", "primer_permutations": "07"}


def lessons_in(folder: Path) -> list[Path]:
    """The numbered lessons and the primers, without any other notebook."""
    paths = [*folder.glob("[0-9][0-9]_*.ipynb"), *folder.glob("primer_*.ipynb")]
    return sorted(paths, key=lambda path: (_READ_AFTER.get(path.stem, path.stem[:2]), path.stem))
