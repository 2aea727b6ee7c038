"""Release each problem set, and autograde a right, a partly wrong and a blank submission."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

gradebook = pytest.importorskip("nbgrader.api", reason="needs the grading extra")
COURSE = Path(__file__).parents[2] / "teaching" / "problem_sets"

# A slip that the visible check lets through, and the marks that remain of the automatic 10.
SLIPS = {
    "decomposition": ("[1][:, ::-1]", "[1]", 7),
    "testing": ("n_features / 2)", "n_features)", 8),
    "practice": ("rng.permuted(x, axis=2)", "rng.permutation(x, axis=2)", 7),
}


@pytest.mark.parametrize("name", SLIPS)
def test_marks(name, tmp_path):
    course = shutil.copytree(COURSE, tmp_path / "course")

    def nbgrader(*arguments):
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=course, check=True)

    nbgrader("generate_assignment", name)
    released = course / "release" / name / f"{name}.ipynb"
    text = released.read_text(encoding="utf-8")
    assert "SOLUTION" not in text and "HIDDEN TESTS" not in text and "1 mark)" not in text

    source = nbformat.read(course / "source" / name / released.name, 4)
    solutions = {c.metadata.nbgrader.grade_id: c.source for c in source.cells}
    right, slip, marks_left = SLIPS[name]
    answers = {
        "right": lambda code: code,
        "slip": lambda code: code.replace(right, slip),
        "blank": None,
    }
    for student, answer in answers.items():
        notebook = nbformat.read(released, 4)
        for cell in notebook.cells:
            if answer and cell.metadata.nbgrader.solution:
                cell.source = answer(solutions[cell.metadata.nbgrader.grade_id])
        folder = course / "submitted" / student / name
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / released.name)
    nbgrader("autograde", name)

    with gradebook.Gradebook(f"sqlite:///{course / 'gradebook.db'}", "tdufe") as book:
        marks = [book.find_submission(name, student).code_score for student in answers]
        assert marks == [10, marks_left, 0]
        assert book.find_assignment(name).max_score == 12
