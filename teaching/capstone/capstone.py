"""Hand out the capstone, and score it. teaching/guide.md says how."""

import argparse
from itertools import count
from pathlib import Path
from textwrap import fill

import pandas as pd
from capstone_class import file_stem, hand_out, read_keys, tidy
from capstone_scores import marks

import tdufe


def make(folder: Path, students: list[str], ids: Path | None) -> None:
    try:
        lines = ids.read_text(encoding="utf-8-sig").splitlines() if ids else []
    except UnicodeError:
        raise ValueError(f"{ids} is not UTF-8 text. Save it so, with one id a line.") from None
    n_written = hand_out(folder, [tidy(each) for each in [*students, *filter(str.strip, lines)]])
    print(f"Wrote {n_written} files. Each student's folder is in {folder / 'students'}")


def mark(folder: Path) -> None:
    if not (keys := read_keys(folder)):
        raise ValueError(f"{folder} holds no keys. Name the folder that you gave to make.")
    paths = {student: folder / "handed_in" / f"{file_stem(student)}.ipynb" for student in keys}
    rows = [{"student": student} | marks(key, paths[student]) for student, key in keys.items()]
    fullest = max(rows, key=len)
    table = pd.DataFrame(rows, columns=list(fullest), dtype=object).set_index("student")
    for student, status in table["status"].items():
        print(f"{student}: {status}")
    for path in sorted(folder.glob("handed_in/[!.]*")):
        if not any(path.samefile(each) for each in paths.values() if each.exists()):
            print(f"Not read: {path.name}. Name it capstone_ID.ipynb.")
    targets = (folder / f"marks_{number}.xlsx" for number in count(1))
    print("Wrote", tdufe.save_table(table, next(each for each in targets if not each.exists())))


def reveal(folder: Path, student: str) -> None:
    student, keys = tidy(student), read_keys(folder)
    if student not in keys:
        raise ValueError(f"{folder} holds no key for {student!r}. Give the same two as to make.")
    stem = file_stem(student)
    for name, value in marks(keys[student], folder / "students" / stem / f"{stem}.ipynb").items():
        shown = f"{value:.0%}" if isinstance(value, float) else value
        print(fill(f"{name + ':':<28}{shown}", 90, subsequent_indent=" " * 28))
    print(f"The true genes, with their log2 effects, are in {folder / 'keys' / stem}.json")


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    parsers = {}
    for command, job in [
        (make, "write each student's files and key"),
        (mark, "score the notebooks in FOLDER/handed_in"),
        (reveal, "show one key, and score the notebook in that student's own folder"),
    ]:
        parsers[command.__name__] = each = commands.add_parser(command.__name__, help=job)
        each.add_argument("folder", type=lambda text: Path(text).expanduser().resolve())
        each.set_defaults(command=command)
    parsers["make"].add_argument("students", nargs="*", metavar="id")
    parsers["make"].add_argument("--ids", type=Path, help="a text file with one id a line")
    parsers["reveal"].add_argument("student", metavar="id")
    options = vars(parser.parse_args(words))
    try:
        options.pop("command")(**options)
    except ValueError as error:
        raise SystemExit(str(error)) from None
    except OSError as error:
        raise SystemExit(f"{error}. Check the path, and that you may use it.") from None


if __name__ == "__main__":
    main()
