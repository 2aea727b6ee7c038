"""Bring your own copies of the lessons, in my_lessons, up to date, and open them.

python tools/my_lessons.py [JupyterLab's options]
python tools/my_lessons.py update            the same, without opening anything
python tools/my_lessons.py fresh [04 ...]    a fresh copy beside yours; by default, of outdated ones
python tools/my_lessons.py formgrader        open nbgrader's page for marking the problem sets
"""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from copies import beside, blank_copy, fingerprint, follow, is_untouched, parsed, write
from lesson_files import ORIGINALS, ROOT, lessons
from nbformat import NotebookNode

MINE = ROOT / "my_lessons"
NEWS = MINE / "NEWS.txt"
_SETTINGS = ROOT / "tools" / "jupyter"


def as_published(lesson: Path) -> NotebookNode:
    """The lesson as Git has it, free of any answers. A download has only the file."""
    if (ROOT / ".git").exists() and shutil.which("git"):
        name = lesson.relative_to(ROOT).as_posix()
        shown = subprocess.run(["git", "show", f"HEAD:{name}"], cwd=ROOT, capture_output=True)
        if shown.returncode == 0:
            return parsed(shown.stdout)
    return parsed(lesson.read_bytes())


def rescue(lesson: Path) -> Path:
    """Make sure that work done in an original is among the copies, and say where."""
    content, mine = lesson.read_bytes(), MINE / lesson.name
    for copy in MINE.glob(f"{lesson.stem}*.ipynb"):
        if fingerprint(parsed(copy.read_bytes())) == fingerprint(parsed(content)):
            return copy
    target = beside(mine, "rescued") if mine.exists() and not is_untouched(mine) else mine
    write(target, content)
    return target


def update() -> tuple[list[Path], str]:
    """Return the lessons whose copies are outdated, and what the learner should know."""
    outdated, rescued = [], []
    for lesson in lessons():
        published = as_published(lesson)
        if fingerprint(parsed(lesson.read_bytes())) != fingerprint(published):
            rescued.append(rescue(lesson))
        if not follow(blank_copy(published), MINE / lesson.name):
            outdated.append(lesson)
    news = ""
    if rescued:
        news += (
            f"You had changed originals in notebooks. That work is now in my_lessons:\n"
            f"{_listed(rescued)}So that `git pull` works, put the originals back with:\n"
            "    git checkout HEAD -- notebooks\n\n"
        )
    if outdated:
        news += (
            f"These lessons have a newer version. Your copies hold your work, so they are kept:\n"
            f"{_listed(outdated)}For a fresh copy beside each, run:\n"
            "    python start.py fresh    (with conda: python tools/my_lessons.py fresh)\n"
        )
    return outdated, news


def _listed(paths: list[Path]) -> str:
    return "".join(f"    {path.name}\n" for path in paths)


def announce() -> bool:
    """Update, print the news and keep it in a file. Say whether any of it is unread."""
    _, news = update()
    print(news, end="", flush=True)
    if not news:
        NEWS.unlink(missing_ok=True)
        return False
    unread = not NEWS.exists() or NEWS.read_bytes() != news.encode()
    write(NEWS, news.encode())
    return unread


def fresh(names: list[str]) -> None:
    chosen = [lesson_called(name) for name in names]
    outdated, _ = update()
    for lesson in chosen or outdated:
        target = beside(MINE / lesson.name, "fresh")
        write(target, blank_copy(as_published(lesson)))
        print(f"Wrote {target.relative_to(ROOT)}")
    if not chosen and not outdated:
        print("Every lesson is up to date. To start one again, name it: fresh 04")
    announce()


def lesson_called(name: str) -> Path:
    start = Path(name).stem.zfill(2)
    matches = [lesson for lesson in lessons() if lesson.stem.startswith(start)]
    if len(matches) != 1:
        choices = ", ".join(p.stem[:2] if p.stem[0].isdigit() else p.stem for p in lessons())
        raise SystemExit(f"{name!r} does not name one lesson. Choose from {choices}.")
    return matches[0]


def launch(page: str, options: list[str]) -> None:
    from jupyterlab.labapp import main

    os.chdir(ROOT)
    others = os.environ.get("JUPYTER_CONFIG_PATH")
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [str(_SETTINGS), others]))
    main([f"--LabApp.default_url={page}", f"--LabApp.app_settings_dir={_SETTINGS}", *options])


def first_page(options: list[str]) -> str:
    if re.search("root_dir|notebook.dir", " ".join(options)):  # a folder of student copies
        return f"/lab/tree/{ORIGINALS.name}/{lessons()[0].name}"
    # News in the terminal alone would be buried under Jupyter's log.
    return f"/lab/tree/{MINE.name}/{NEWS.name if announce() else lessons()[0].name}"


if __name__ == "__main__":
    try:
        match sys.argv[1:]:
            case ["update"]:
                announce()
            case ["fresh", *names]:
                fresh(names)
            case ["formgrader", *options]:
                if not find_spec("nbgrader"):
                    raise SystemExit("Install the grading extra first: see teaching/guide.md.")
                launch("/formgrader", options)
            case options:
                launch(first_page(options), options)
    except OSError as error:
        raise SystemExit(f"{error}. The course needs a folder that you can write to.") from None
