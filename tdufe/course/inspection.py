"""What a learner's function takes, and what it reads."""

import dis
from collections.abc import Callable, Iterator
from inspect import isfunction, ismodule, signature
from types import CodeType
from typing import Any


def accepts(function: Callable[..., Any], arguments: tuple) -> bool:
    try:
        signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # a built-in function that does not say
        pass
    return True


def borrowed_variables(function: Callable[..., Any]) -> list[str]:
    """The data that it reads from outside. Modules and other functions are not data."""
    if not isfunction(function):
        return []
    outside = function.__globals__
    names = set(_reads(function.__code__, ("LOAD_GLOBAL",))) & outside.keys()
    return sorted(n for n in names if not callable(outside[n]) and not ismodule(outside[n]))


def unused_arguments(function: Callable[..., Any]) -> list[str]:
    if not isfunction(function):
        return []
    used = set(_reads(function.__code__, ("LOAD_FAST", "LOAD_DEREF")))
    return [name for name in signature(function).parameters if name not in used]


def _reads(code: CodeType, operations: tuple[str, ...]) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):  # a comprehension, or an inner function
            yield from _reads(step.argval, operations)
        # Since Python 3.13, one step can hold two operations and two names.
        elif any(operation in step.opname for operation in operations):
            yield from step.argval if isinstance(step.argval, tuple) else [step.argval]
