import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent / "plugins"))

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "tdufe"
c.ExecutePreprocessor.timeout = 120
c.Autograde.sanitize_preprocessors = [
    "nbgrader.preprocessors.ClearOutput",
    "tdufe_mend.MendSubmission",
    "nbgrader.preprocessors.OverwriteKernelspec",
    "nbgrader.preprocessors.OverwriteCells",
    "nbgrader.preprocessors.CheckCellMetadata",
]
c.ExportApp.plugin_class = "tdufe_export.ExportMarks"
