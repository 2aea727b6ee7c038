# mypy: disable-error-code="name-defined"
# Jupyter starts in the repository's root, where Formgrader would find no course.
from pathlib import Path

course = Path(__file__).resolve().parents[2] / "teaching" / "problem_sets"
load_subconfig("nbgrader_config.py", path=str(course))  # noqa: F821

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(course)
