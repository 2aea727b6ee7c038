"""The lessons' form. nbval compares their stored outputs."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from tdufe.course import explore

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "notebooks").glob("[01]?_*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def tagged(cells, tag):
    return [cell for cell in cells if tag in cell.metadata.get("tags", [])]


@each_lesson
def test_every_cell_is_run_clean_and_checked(path):
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        assert "nbval" not in f"{cell.source} {cell.metadata}".lower()
        assert len(cell.source.splitlines()) <= 25
        assert all(o.output_type != "error" and o.get("name") != "stderr" for o in cell.outputs)


@each_lesson
def test_a_lesson_has_its_parts(path):
    cells = nbformat.read(path, 4).cells
    assert "?**" in cells[0].source and "In this lesson you will" in cells[0].source
    assert cells[-1].source.startswith("## Summary")
    assert 2 <= len(tagged(cells, "answer")) <= 3
    if path not in (LESSONS[0], LESSONS[-1]):
        assert len(tagged(cells, "exercise")) >= 3
    if path != LESSONS[-1]:
        assert LESSONS[LESSONS.index(path) + 1].name in cells[-1].source
    for cell in tagged(cells, "explorer"):
        assert "image/png" in cell.outputs[0].data


def test_changing_one_stored_number_makes_nbval_fail(tmp_path):
    text = (ROOT / "notebooks" / "03_core_inspection.ipynb").read_text(encoding="utf-8")
    changed, count = re.subn(r"array\(\[23\.83,", "array([23.84,", text, count=1)
    assert count == 1
    (tmp_path / "changed.ipynb").write_text(changed, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "-c", ROOT / "pyproject.toml", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert result.returncode == 1 and "1 failed" in result.stdout and "23.84" in result.stdout


@pytest.mark.parametrize("name", ["rank", "core", "fdr", "signal", "noise"])
def test_every_slider_redraws_at_both_ends(name):
    explorer = getattr(explore, name)()
    for slider in explorer.sliders.values():
        pictures = set()
        for value in (slider.options[0], slider.options[-1]):
            slider.value = value
            pictures.add(bytes(explorer.image.value))
        assert len(pictures) == 2
