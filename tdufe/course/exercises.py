"""Find an exercise by its number, and check an answer to it."""

from typing import Any

from tdufe._input.checks import require_choice
from tdufe.course import keys_article, keys_beyond
from tdufe.course.marking import BLANK, Verdict, is_blank

KEYS = keys_article.KEYS | keys_beyond.KEYS


def check(exercise: str, answer: Any) -> Verdict:
    """Check an answer to an exercise, such as "2.1". A wrong or missing answer raises nothing.

    Examples
    --------
    >>> check("0.1", 36).status, check("0.1", ...).status
    ('right', 'blank')
    """
    require_choice(str(exercise), "exercise", KEYS)
    return BLANK if is_blank(answer) else KEYS[str(exercise)]().judge(answer)
