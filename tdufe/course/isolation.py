"""Lend out a lesson's variables and settings, and get them back unchanged."""

import warnings
from collections.abc import Container, Iterable, Iterator
from contextlib import chdir, contextmanager
from copy import deepcopy
from types import ModuleType
from typing import Any

import matplotlib
import numpy as np


@contextmanager
def private_copy(variables: dict[str, Any], leave: Container[str] = ()) -> Iterator[None]:
    """Put copies in place of the variables, then put the originals back.

    The dict stays the same one, so a function that the lesson has defined sees the copies too.
    """
    originals = dict(variables)
    lent = {name: v for name, v in originals.items() if name not in leave and name[:1] != "_"}
    matplotlib.get_backend()  # its first use changes settings, and that must not be undone
    with (
        matplotlib.rc_context(),
        np.printoptions(),
        np.errstate(),
        warnings.catch_warnings(),
        chdir("."),
        _functions_restored(_modules(lent.values())),
    ):
        try:
            variables.update(_copies(lent))
            yield
        finally:
            for name in variables.keys() - originals.keys():
                del variables[name]
            variables.update(originals)


def _copies(variables: dict[str, Any]) -> dict[str, Any]:
    # One memo for all, so that two names for one object still mean one object.
    memo: dict[int, Any] = {id(module): module for module in _modules(variables.values())}
    copies = {}
    for name, value in variables.items():
        finished = len(memo)
        try:
            copies[name] = deepcopy(value, memo)
        except Exception:  # an open file, say, has no copy
            for half_made in list(memo)[finished:]:
                del memo[half_made]
    return copies


def _modules(values: Iterable[Any]) -> list[ModuleType]:
    return [value for value in values if isinstance(value, ModuleType)]


@contextmanager
def _functions_restored(modules: list[ModuleType]) -> Iterator[None]:
    """Undo slips such as `plt.title = "Loadings"` and `np.random.seed = 0`."""
    inner = [child for module in modules for child in _modules(vars(module).values())]
    functions = {
        module: {name: v for name, v in vars(module).items() if callable(v) and name[0] != "_"}
        for module in {*modules, *inner}
    }
    try:
        yield
    finally:
        for module, originals in functions.items():
            vars(module).update(originals)
