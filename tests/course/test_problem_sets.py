"""The instructor's path: release a problem set, autograde it, mark the essays and export."""

import csv
import shutil
import subprocess
import sys
from copy import deepcopy

import nbformat
import pytest
from lesson_files import ROOT

gradebook = pytest.importorskip("nbgrader.api", reason="needs the grading extra")

# A slip that the visible check lets through, and the marks that remain of the automatic 10.
SLIPS = {
    "decomposition": ("[1][:, ::-1]", "[1]", 7),
    "testing": ("n_features / 2)", "n_features)", 8),
    "practice": ("rng.permuted(x, axis=2)", "rng.permutation(x, axis=2)", 7),
}


class Course:
    def __init__(self, folder, name):
        self.folder, self.name = folder, name
        for part in ("source", "plugins"):  # and not the marks of whoever runs this
            shutil.copytree(ROOT / "teaching" / "problem_sets" / part, folder / part)
        shutil.copy(ROOT / "teaching" / "problem_sets" / "nbgrader_config.py", folder)
        assert self.nbgrader("generate_assignment", name).returncode == 0
        self.released = folder / "release" / name / f"{name}.ipynb"

    def nbgrader(self, *words):
        command = [sys.executable, "-m", "nbgrader", *words]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def answered(self, change=lambda code: code):
        source = nbformat.read(self.folder / "source" / self.name / self.released.name, 4)
        solutions = {cell.metadata.nbgrader.grade_id: cell.source for cell in source.cells}
        notebook = nbformat.read(self.released, 4)
        for cell in notebook.cells:
            if cell.metadata.nbgrader.solution:
                cell.source = change(solutions[cell.metadata.nbgrader.grade_id])
        return notebook

    def submit(self, student, notebook, filename=None):
        path = self.folder / "submitted" / student / self.name / (filename or self.released.name)
        path.parent.mkdir(parents=True)
        text = notebook if isinstance(notebook, str) else nbformat.writes(notebook)
        path.write_text(text, encoding="utf-8")

    def book(self):
        return gradebook.Gradebook(f"sqlite:///{self.folder / 'gradebook.db'}", "tdufe")

    def export(self):
        result = self.nbgrader("export")
        assert result.returncode == 0, result.stderr
        with (self.folder / "grades.csv").open(encoding="utf-8") as file:
            rows = {r["student_id"]: (r["score"], r["status"]) for r in csv.DictReader(file)}
        return rows, result.stderr


@pytest.mark.parametrize("name", SLIPS)
def test_marks(name, tmp_path):
    course = Course(tmp_path, name)
    text = course.released.read_text(encoding="utf-8")
    assert "SOLUTION" not in text and "HIDDEN TESTS" not in text and "1 mark)" not in text

    right, slip, marks_left = SLIPS[name]
    course.submit("right", course.answered())
    course.submit("slip", course.answered(lambda code: code.replace(right, slip)))
    course.submit("blank", text)
    assert course.nbgrader("autograde", name).returncode == 0

    with course.book() as book:
        marks = [book.find_submission(name, s).code_score for s in ("right", "slip", "blank")]
        assert marks == [10, marks_left, 0]
        assert book.find_assignment(name).max_score == 12


def test_marking_goes_on_past_accidents_and_exports_no_false_zero(tmp_path):
    course = Course(tmp_path, "decomposition")
    copied, stripped = course.answered(), course.answered()
    unanswered_essay = nbformat.read(course.released, 4).cells[-1]
    for number, cell in enumerate([*copied.cells[3:5], unanswered_essay]):
        copied.cells.append(deepcopy(cell))
        copied.cells[-1].id = f"copy{number}"
    for cell in stripped.cells:
        cell.metadata = {}
    course.submit("ann", copied)
    course.submit("bob", "{ half a file")
    course.submit("cat", stripped)
    course.submit("dan", course.answered(), "decomposition (1).ipynb")
    course.submit("=eve, e", "my answers", "answers.txt")
    course.submit("zoe", course.answered())

    log = course.nbgrader("autograde", "decomposition").stderr
    assert "ann copied the cell fold" in log and "cat's notebook has lost the cells" in log
    assert all(f"for student '{student}'" in log for student in ("bob", "cat", "dan"))
    unmarked = dict.fromkeys(["bob", "cat", "dan", "'=eve, e"], ("", "not autograded"))
    rows, log = course.export()
    waiting = dict.fromkeys(["ann", "zoe"], ("", "a written answer awaits its mark"))
    assert rows == unmarked | waiting and "No score for zoe" in log

    with course.book() as book:  # as Formgrader does
        for student, mark in [("ann", 2), ("zoe", 1)]:
            grade = book.find_grade("essay", "decomposition", "decomposition", student)
            grade.manual_score, grade.needs_manual_grade = mark, False
        book.db.commit()
    assert course.export()[0] == unmarked | {"ann": ("12.0", "marked"), "zoe": ("11.0", "marked")}
