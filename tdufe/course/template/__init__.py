"""The plumbing of lesson 11, which must suit any experiment."""

from tdufe.course.template.control import dealt_copies
from tdufe.course.template.figures import draw_patterns, draw_result, draw_samples
from tdufe.course.template.saving import save_results
from tdufe.course.template.settings import Settings

__all__ = [
    "Settings",
    "dealt_copies",
    "draw_patterns",
    "draw_result",
    "draw_samples",
    "save_results",
]
