"""A class's folder: its secret, and each student's files and key. No file is ever replaced."""

import json
import re
import secrets
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from capstone_study import simulate_study

_HERE = Path(__file__).resolve().parent
_UNFIT_FOR_A_FILE_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]|\.\Z')


def file_stem(student: str) -> str:
    # Behind a prefix, no id can be a hidden file, an option or one of Windows' reserved names.
    return f"capstone_{student}"


def read_keys(folder: Path) -> dict[str, dict[str, Any]]:
    keys = [json.loads(path.read_bytes()) for path in sorted(folder.glob("keys/*.json"))]
    return {key["student"]: key for key in keys}


def tidy(student: str) -> str:
    """One spelling for an id, whichever system it was typed on."""
    return unicodedata.normalize("NFC", student.strip())


def hand_out(folder: Path, students: list[str]) -> int:
    """Write whatever is missing for these students, and return how many files that was."""
    keys = read_keys(folder)
    _check_ids(students, known=list(keys))
    secret, n_written = _secret(folder), 0
    if any(simulate_study(student, secret).key != key for student, key in keys.items()):
        raise ValueError(
            f"The keys in {folder} were made with another secret, or another version of the "
            "course. Put that back, or start a new folder."
        )
    (folder / "handed_in").mkdir(exist_ok=True)
    for student in students:
        study, stem = simulate_study(student, secret), file_stem(student)
        key = folder / "keys" / f"{stem}.json"
        notebook = json.loads((_HERE / "task.ipynb").read_bytes())
        notebook["metadata"]["tdufe_student"] = student
        handed = study.files() | {
            f"{stem}.ipynb": json.dumps(notebook, indent=1).encode(),
            "rubric.md": (_HERE / "rubric.md").read_bytes(),
        }
        n_written += _write_new(key, json.dumps(study.key, indent=1).encode())
        for name, content in handed.items():
            n_written += _write_new(folder / "students" / stem / name, content)
    return n_written


def _check_ids(students: list[str], known: list[str]) -> None:
    if not students:
        raise ValueError("There are no students. Give their ids, or a file of them with --ids.")
    spellings = {student.casefold(): student for student in known}
    for student in students:
        if not 0 < len(student.encode()) <= 100 or _UNFIT_FOR_A_FILE_NAME.search(student):
            raise ValueError(
                f"The id {student!r} cannot be part of a file's name. Use 1 to 100 characters, "
                'without tabs, any of < > : " / \\ | ? *, or a full stop at the end.'
            )
        if students.count(student) > 1:
            raise ValueError(f"The id {student!r} is listed twice. Give each student their own.")
        if (other := spellings.setdefault(student.casefold(), student)) != student:
            raise ValueError(
                f"{student!r} and {other!r} would share a folder on Windows and macOS. "
                "Change one of them."
            )


def _secret(folder: Path) -> bytes:
    path = folder / "secret.txt"
    if not path.exists() and any(each.name[0] != "." for each in folder.glob("*")):
        raise ValueError(
            f"{folder} holds files, but no secret.txt. For a new class, name a new folder. "
            "For this class, put its secret.txt back."
        )
    # Wherever the folder is, Git then publishes no secret, key, data or mark.
    _write_new(folder / ".gitignore", b"*\n")
    _write_new(path, f"{secrets.token_hex(32)}\n".encode())
    secret = path.read_bytes().strip()
    # The code is public, so students could try out any secret that a person had thought up.
    if not re.fullmatch(b"[0-9a-f]{64}", secret):
        raise ValueError(f"{path} has been changed. Put the original back, or start a new folder.")
    return secret


def _write_new(path: Path, content: bytes) -> bool:
    if path.exists():
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    # Half a file would never be mended, so it takes its name only once it is complete.
    with TemporaryDirectory(dir=path.parent, prefix=".saving-") as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(content)
        draft.rename(path)
    return True
