"""Export the marks. Work that has not been marked gets an empty score, and never a 0."""

import csv
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import ExportPlugin

COLUMNS = [
    *["assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"],
    *["raw_score", "late_submission_penalty", "score", "max_score", "status"],
]
_MARKED, _ABSENT = "marked", "nothing handed in"


class ExportMarks(ExportPlugin):
    """nbgrader's own columns, and a status that says why a score is empty."""

    def export(self, gradebook: Gradebook) -> None:
        known = {student.id: student for student in gradebook.students}
        # A folder that holds no notebook never reaches the gradebook.
        folders = {path.parent.name for path in self._folder("submitted", "").glob("*/*/")}
        rows = [
            self._row(assignment, student)
            | {name: getattr(known.get(student), name, "") for name in COLUMNS[4:7]}
            for assignment in gradebook.assignments
            if not self.assignment or assignment.name in map(str, self.assignment)
            for student in sorted(known.keys() | folders)
            if not self.student or student in map(str, self.student)
        ]
        target = self.to or "grades.csv"
        with open(target, "w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            writer.writerows({name: _as_text(v) for name, v in row.items()} for row in rows)
        self.log.info("Wrote %s", target)
        for row in rows:
            if row["status"] not in (_MARKED, _ABSENT):
                self.log.warning("No score for %(student_id)s in %(assignment)s: %(status)s", row)

    def _row(self, assignment: Assignment, student: str) -> dict[str, Any]:
        row = {
            "assignment": assignment.name,
            "duedate": assignment.duedate,
            "student_id": student,
            "max_score": assignment.max_score,
        }
        work = next((s for s in assignment.submissions if s.student_id == student), None)
        results = self._folder("autograded", student) / assignment.name
        if not work or not all(
            (results / f"{n.name}.ipynb").exists() for n in assignment.notebooks
        ):
            handed_in = work or (self._folder("submitted", student) / assignment.name).exists()
            return row | {"status": "not autograded" if handed_in else _ABSENT}
        penalty = work.late_submission_penalty
        row |= {
            "timestamp": work.timestamp,
            "raw_score": work.score,
            "late_submission_penalty": penalty,
        }
        if work.needs_manual_grade:
            return row | {"status": "a written answer awaits its mark"}
        return row | {"score": max(0.0, work.score - penalty), "status": _MARKED}

    def _folder(self, step: str, student: str) -> Path:
        course = self.parent.coursedir
        return Path(course.root, getattr(course, f"{step}_directory"), student)


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@")) else value
