"""The learner's own copies, through updates of a small course in a real Git repository."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from lesson_files import ROOT
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

FIRST, SECOND = "00_start.ipynb", "01_more.ipynb"
pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs Git")


def git(folder, *words):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    return subprocess.run(["git", *who, *words], cwd=folder, check=True, capture_output=True).stdout


def publish(course, text):
    for name in (FIRST, SECOND):
        exercise = new_code_cell("n = ...", outputs=[new_output("stream", text="spoiler")])
        exercise.metadata.tags = ["exercise"]
        notebook = new_notebook(cells=[new_markdown_cell(text), exercise])
        nbformat.write(notebook, course / "notebooks" / name)
    git(course, "add", ".")
    git(course, "commit", "-m", text)


def tool(clone, *words):
    command = [sys.executable, clone / "tools" / "my_lessons.py", *words]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in result.stderr, result.stderr
    return result.stdout + result.stderr


def answer(path):
    path.write_bytes(path.read_bytes().replace(b"n = ...", b"n = 36"))
    return path.read_bytes()


def first_cell(path):
    return nbformat.read(path, 4).cells[0].source


@pytest.fixture
def course(tmp_path):
    course = tmp_path / "course"
    shutil.copytree(ROOT / "tools", course / "tools")
    shutil.copy(ROOT / ".gitignore", course)
    (course / "notebooks").mkdir()
    git(course, "init")
    publish(course, "old")
    return course


@pytest.fixture
def clone(course):
    git(course.parent, "clone", "course", "my clone")
    return course.parent / "my clone"


def test_untouched_copies_follow_updates_and_changed_ones_are_kept(course, clone):
    mine = clone / "my_lessons"
    assert tool(clone, "update") == "" and "spoiler" not in (mine / FIRST).read_text()
    work = answer(mine / FIRST)
    opened = nbformat.read(mine / SECOND, 4)  # as JupyterLab leaves a lesson that was only run
    opened.metadata.language_info = {"name": "python", "version": "3.99"}
    opened.cells[1].outputs = [new_output("stream", text="ran")]
    opened.cells.append(new_code_cell(""))
    nbformat.write(opened, mine / SECOND)
    assert tool(clone, "update") == "" and "ran" in (mine / SECOND).read_text()
    assert git(clone, "status", "--porcelain") == b""

    publish(course, "new")
    git(clone, "pull")
    news = tool(clone, "update")
    assert FIRST in news and SECOND not in news and (mine / "NEWS.txt").read_text() == news
    assert first_cell(mine / SECOND) == "new"

    tool(clone, "fresh")
    assert first_cell(mine / "00_start_fresh.ipynb") == "new"
    assert tool(clone, "update") == "" and not (mine / "NEWS.txt").exists()
    second_try = answer(mine / "00_start_fresh.ipynb")
    assert "00_start_fresh2.ipynb" in tool(clone, "fresh", "0")
    assert (mine / "00_start_fresh.ipynb").read_bytes() == second_try
    assert (mine / FIRST).read_bytes() == work
    assert "Choose from 00, 01" in tool(clone, "fresh", "99")


def test_answers_in_the_originals_get_through_the_first_pull(course, clone):
    work = answer(clone / "notebooks" / FIRST)
    publish(course, "new")
    with pytest.raises(subprocess.CalledProcessError):
        git(clone, "pull")
    # The steps in docs/setup.md.
    (clone / "notebooks").rename(clone / "my_lessons")
    git(clone, "checkout", "HEAD", "--", "notebooks")
    git(clone, "pull")
    assert FIRST in tool(clone, "update")
    assert (clone / "my_lessons" / FIRST).read_bytes() == work


def test_work_in_an_original_is_rescued_once_and_survives_its_restoring(course, clone):
    mine = clone / "my_lessons"
    tool(clone, "update")
    other_work = answer(mine / SECOND)
    work = answer(clone / "notebooks" / FIRST)
    (clone / "notebooks" / SECOND).write_text("<<<<<<< a conflict")
    for _ in range(2):
        news = tool(clone, "update")
        assert "git checkout HEAD -- notebooks" in news and "newer" not in news
    git(clone, "checkout", "HEAD", "--", "notebooks")
    publish(course, "new")
    git(clone, "pull")
    tool(clone, "update")
    assert {path.name: path.read_bytes() for path in mine.glob("*.ipynb")} == {
        FIRST: work,
        SECOND: other_work,
        "01_more_rescued.ipynb": b"<<<<<<< a conflict",
    }


@pytest.mark.parametrize(
    "content", [b"", b"\xff", b"[]", b"{}", json.dumps({"cells": [{}]}).encode()]
)
def test_a_damaged_copy_is_kept_in_a_download_without_git(course, content):
    (course / ".git").rename(course / "no_git")
    (course / "my_lessons").mkdir()
    (course / "my_lessons" / FIRST).write_bytes(content)
    assert FIRST in tool(course, "update")
    assert (course / "my_lessons" / FIRST).read_bytes() == content
    assert first_cell(course / "my_lessons" / SECOND) == "old"


@pytest.mark.parametrize(
    "path",
    [
        "grades.csv",
        "teaching/problem_sets/grades.csv",
        "teaching/problem_sets/spring.xlsx",
        "teaching/problem_sets/gradebook.db",
        "teaching/problem_sets/submitted/ann/testing/testing.ipynb",
        "teaching/problem_sets/feedback/ann/testing/testing.html",
    ],
)
def test_git_ignores_marks_and_submissions(course, path):
    assert git(course, "check-ignore", path).decode().strip() == path
