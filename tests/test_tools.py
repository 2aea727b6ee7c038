"""The commands for instructors and developers."""

import os
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest

ROOT = Path(__file__).parent.parent


def run_tool(name, *arguments):
    subprocess.run([sys.executable, ROOT / "tools" / name, *arguments], check=True)


def test_student_copies_hide_solutions_and_keep_a_students_work(tmp_path):
    run_tool("student_copies.py", tmp_path)
    lessons = sorted(tmp_path.glob("notebooks/*.ipynb"))
    cells = [cell for path in lessons for cell in nbformat.read(path, 4).cells]
    text = "\n".join(cell.source for cell in cells)
    assert len(lessons) == 12 and not any(cell.get("outputs") for cell in cells)
    assert (
        "<summary>Hint" in text
        and "<summary>Solution" not in text
        and "<summary>Answer" not in text
    )

    lessons[0].write_text("my work")
    lessons[1].unlink()
    run_tool("student_copies.py", tmp_path)
    assert lessons[0].read_text() == "my work" and lessons[1].exists()


def test_refreshing_restores_a_lessons_outputs(tmp_path):
    original = ROOT / "notebooks" / "03_core_inspection.ipynb"
    copy = tmp_path / original.name
    copy.write_bytes(original.read_bytes().replace(b"array([23.83,", b"array([0.0,"))
    run_tool("refresh_lessons.py", copy)
    assert b"array([23.83," in copy.read_bytes() and b"widget-view" not in copy.read_bytes()


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links = {""}, []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids.add(attributes.get("id"))
        if url := attributes.get("href") or attributes.get("src"):
            self.links.append((tag, urlsplit(url)))


def test_the_site_builds_offline_and_every_internal_link_works(tmp_path):
    pytest.importorskip("myst_nb", reason="needs the site extra")
    run_tool("build_site.py", tmp_path)
    pages = {path.resolve(): Page(path) for path in tmp_path.rglob("*.html")}
    assert len(list(tmp_path.glob("notebooks/*.html"))) == 12
    assert "select_views" in (tmp_path / "searchindex.js").read_text(encoding="utf-8")
    for path, page in pages.items():
        for tag, url in page.links:
            if url.netloc:
                assert tag == "a", f"{path.name} fetches {url.geturl()}"
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.exists(), f"{path.name} links to {url.path}"
            assert target not in pages or unquote(url.fragment) in pages[target].ids


# The real install takes minutes, so a stand-in pip is put ahead of the environment's own.
PIP = """
import os, pathlib, sys
with open("installs", "a") as log:
    log.write("x")
sys.exit(pathlib.Path("fail").exists())
"""


def test_start_installs_once_recovers_and_passes_arguments_on(tmp_path):
    for name in ("start.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "pip.py").write_text(PIP)
    (tmp_path / "jupyterlab.py").write_text("import sys; print(*sys.argv[1:])")

    def start(*arguments):
        command = [sys.executable, tmp_path / "start.py", *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=os.sep)

    (tmp_path / "fail").touch()
    assert "run this again" in start().stderr
    (tmp_path / "fail").unlink()
    (tmp_path / ".venv" / "half-installed").touch()
    assert "00_start_here.ipynb --port=1" in start("--port=1").stdout
    assert not (tmp_path / ".venv" / "half-installed").exists()

    assert start("run", "-c", "raise SystemExit(7)").returncode == 7
    assert (tmp_path / "installs").read_text() == "xx"
    (tmp_path / "constraints.txt").write_text("# other pins")
    start()
    assert (tmp_path / "installs").read_text() == "xxx"
