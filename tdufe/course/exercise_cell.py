"""`%%exercise`: a cell that cannot harm its lesson, and whose errors are put plainly."""

import ast
import linecache
from typing import Any

from IPython import get_ipython
from IPython.display import display

from tdufe.course.errors import explained, line_of
from tdufe.course.isolation import private_copy
from tdufe.course.marking import Verdict

_FILENAME = "<exercise>"


def register_magic() -> None:
    if shell := get_ipython():

        def exercise(_options: str, cell: str) -> None:
            """Run this cell on a private copy of the lesson's variables."""
            with private_copy(shell.user_ns, leave=shell.user_ns_hidden):
                try:
                    _run(shell.transform_cell(cell), shell.user_ns)
                except (Exception, SystemExit) as error:  # Run All goes on
                    message = f"Python stopped at the line below. {explained(error)}"
                    display(Verdict("wrong", message, line_of(error, _FILENAME)))

        shell.register_magic_function(exercise, "cell")


def _run(source: str, variables: dict[str, Any]) -> None:
    """Run code as a notebook does, showing the value of its last line."""
    linecache.cache[_FILENAME] = (len(source), None, source.splitlines(keepends=True), _FILENAME)
    tree = ast.parse(source, _FILENAME)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr) or source.rstrip().endswith(";"):
        exec(compile(tree, _FILENAME, "exec"), variables)
        return
    tree.body.pop()
    exec(compile(tree, _FILENAME, "exec"), variables)
    value = eval(compile(ast.Expression(last.value), _FILENAME, "eval"), variables)
    if value is not None:
        display(value)
