"""Write the lessons without solutions, answers or outputs, with the files that they link to.

python tools/student_copies.py FOLDER

Run again, it fills gaps and updates untouched lessons. A changed lesson is never overwritten.
"""

import argparse
from pathlib import Path

import nbformat
from copies import blank_copy, follow, write
from lesson_files import ROOT, lessons
from links import reachable

_SOLUTIONS = [ROOT / "teaching" / "problem_sets", ROOT / "tdufe" / "course" / "keys"]


def write_copies(folder: Path) -> None:
    if folder == ROOT:
        raise SystemExit("That is the course itself. Choose another folder, such as ../class.")
    for lesson in lessons():
        blank = blank_copy(nbformat.read(lesson, as_version=4), without={"solution", "answer"})
        if not follow(blank, folder / lesson.relative_to(ROOT)):
            print(f"Kept {lesson.name}, which was changed. Rename it to get the newer version.")
    for source in reachable([*lessons(), *ROOT.glob("docs/*.md"), *ROOT.glob("LICENSE*")]):
        target = folder / source.relative_to(ROOT)
        if not target.exists() and not any(map(source.is_relative_to, _SOLUTIONS)):
            write(target, source.read_bytes())
    print(f"The lessons are in {folder / 'notebooks'}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    try:
        write_copies(parser.parse_args().folder.expanduser().resolve())
    except OSError as error:
        raise SystemExit(f"{error}. Choose a folder that you can write to.") from None
