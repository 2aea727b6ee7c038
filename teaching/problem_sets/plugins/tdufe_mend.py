"""Prepare a submission for marking, so that one student's accident stops nobody else's marks."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.nbgraderformat import SCHEMA_VERSION
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import compute_checksum


class MendSubmission(NbGraderPreprocessor):
    """Turn copied cells into ordinary ones, and refuse a notebook that has lost a marked cell.

    This replaces nbgrader's DeduplicateIds, whose leftovers abort the marking of a whole class.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        job = resources["nbgrader"]
        with Gradebook(job["db_url"]) as book:
            released = book.find_notebook(job["notebook"], job["assignment"])
            checksums = {cell.name: cell.checksum for cell in released.source_cells}
            marked = {cell.name for cell in released.grade_cells}

        versions: dict[str, list[NotebookNode]] = {}
        for cell in nb.cells:
            labels = cell.metadata.pop("nbgrader", None) or {}
            if labels.get("grade_id") in checksums:
                defaults = dict.fromkeys(["grade", "solution", "locked"], False)
                cell.metadata.nbgrader = defaults | labels | {"schema_version": SCHEMA_VERSION}
                versions.setdefault(labels["grade_id"], []).append(cell)

        if lost := sorted(marked - versions.keys()):
            raise ValueError(
                f"{job['student']}'s notebook has lost the cells {', '.join(lost)}. "
                "Paste the answers into a released copy, and mark that."
            )
        for name, cells in versions.items():
            if len(cells) > 1:
                self.log.warning("%s copied the cell %s. Check that mark.", job["student"], name)
                answers = [c for c in cells if c.metadata.nbgrader["solution"]]
                written = [c for c in answers if compute_checksum(c) != checksums[name]]
                kept = (written or cells)[-1]
                for cell in cells:
                    if cell is not kept:
                        del cell.metadata["nbgrader"]
        return nb, resources
