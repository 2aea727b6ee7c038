# mypy: disable-error-code="name-defined"
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

c = get_config()  # noqa: F821
c.ServerApp.contents_manager_class = "lesson_server.LessonFiles"
