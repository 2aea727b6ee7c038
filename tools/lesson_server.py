"""How Jupyter opens and saves files for a learner."""

from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from lesson_files import drop_widgets, lessons
from tornado.web import HTTPError


class LessonFiles(AsyncLargeFileManager):
    """Keeps dead widgets out of notebooks, and the originals as Git has them."""

    async def get(self, path: str, *args: Any, **options: Any) -> dict[str, Any]:
        model = await super().get(path, *args, **options)
        _drop_widgets(model)
        if model["type"] == "notebook" and self._is_original(path):
            model["writable"] = False  # or autosave would change it, and block `git pull`
        return model

    async def save(self, model: dict[str, Any], path: str = "") -> dict[str, Any]:
        if self._is_original(path):
            advice = "This is the course's original. Save it in my_lessons, with Save Notebook As."
            raise HTTPError(403, advice)
        _drop_widgets(model)
        return await super().save(model, path)

    def _is_original(self, path: str) -> bool:
        return Path(self.root_dir, path.strip("/")).resolve() in lessons()


def _drop_widgets(model: dict[str, Any]) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        drop_widgets(model["content"])
