"""What a cell reads, and what a lesson's variables hold. This runs inside the lesson's kernel."""

import ast
import hashlib
import io
import pickle
from inspect import isfunction

import numpy as np
from matplotlib.artist import Artist


def inputs(source, variables):
    """The names that a cell needs from earlier cells, also through the lesson's functions."""
    needed, bound = set(), set()
    for statement in ast.parse(source).body:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        if isinstance(statement, ast.AugAssign):
            needed |= stored - bound
        own = set() if isinstance(statement, ast.Assign) else stored
        needed |= {name.id for name in names if isinstance(name.ctx, ast.Load)} - bound - own
        bound |= stored
    waiting = list(needed)
    while waiting:
        value = variables.get(waiting.pop())
        if isfunction(value) and value.__globals__ is variables:
            waiting += set(value.__code__.co_names) - needed
            needed |= set(value.__code__.co_names)
    return sorted(needed & variables.keys())


def digest(value):
    if isinstance(value, Artist) or (isinstance(value, np.ndarray) and value.dtype == object):
        return "a figure, or its axes"
    if isfunction(value):
        return repr((value.__code__.co_code, value.__code__.co_names))
    pickler = pickle.Pickler(buffer := io.BytesIO())
    pickler.fast = True  # equal values give equal bytes, whichever parts they share
    try:
        pickler.dump(value)
    except Exception:
        return type(value).__name__
    return hashlib.sha256(buffer.getvalue()).hexdigest()
