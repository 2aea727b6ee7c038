"""Find an exercise by its number, and check an answer to it."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from tdufe._input.checks import require_choice
from tdufe.course import keys
from tdufe.course.marking import BLANK, Keys, Verdict, is_blank

KEYS: Keys = {
    number: key
    for module in iter_modules(keys.__path__)
    if not module.name.startswith("_")
    for number, key in import_module(f"{keys.__name__}.{module.name}").KEYS.items()
}


def check(exercise: str, answer: Any) -> Verdict:
    """Check an answer to an exercise, such as "2.1". A wrong or missing answer raises nothing.

    Examples
    --------
    >>> check("0.1", 36).status, check("0.1", ...).status
    ('right', 'blank')
    """
    require_choice(str(exercise), "exercise", KEYS)
    return BLANK if is_blank(answer) else KEYS[str(exercise)]().judge(answer)
