"""Work through each lesson as a learner does, with blanks, solutions, slips and havoc.

python start.py test tests/course/test_exercises.py -k 04
"""

import runpy
from pathlib import Path

import numpy as np
import pytest
from lesson_kernel import (
    LESSONS,
    cells_of,
    each_lesson,
    has_tag,
    kernel_in,
    number_of,
    solved,
    text_of,
)

from tdufe.course import check
from tdufe.course.exercises import KEYS

HAVOC = """%%exercise
import matplotlib, numpy

def _wreck(value, depth=3):
    if isinstance(value, numpy.ndarray):
        if value.flags.writeable and value.dtype.kind in "biuf":
            value[...] = 0
    elif isinstance(value, numpy.random.Generator):
        value.random()
    elif depth and isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _wreck(item, depth - 1)
        if not isinstance(value, tuple):
            value.clear()
    elif type(value).__module__.startswith("pandas") and hasattr(value, "drop_duplicates"):
        if hasattr(value, "iloc"):
            value.drop(value.index, inplace=True)
    elif type(value).__name__ == "DataArray":
        _wreck(value.values)
    elif depth and type(value).__module__.startswith("tdufe") and not callable(value):
        _wreck(vars(value), depth)

_names = [n for n in globals() if n[0] != "_" and n not in get_ipython().user_ns_hidden]
for _name in _names:
    _wreck(globals()[_name])
numpy.set_printoptions(precision=1)
matplotlib.rcParams["figure.dpi"] = 1
numpy.sum = numpy.linalg.svd = None
globals().update(dict.fromkeys(_names))
print("wrecked")
"""


def slips_of(path):
    name = f"lesson_{path.stem[:2]}" if path.stem[0].isdigit() else path.stem
    return runpy.run_path(str(Path(__file__).parent / "slips" / f"{name}.py"))


def try_exercise(run, path, cells, place):
    number, slips = number_of(cells[place]), slips_of(path)

    def verdict(code):
        *steps, answer = code.strip().splitlines()
        return run("\n".join(["%%exercise", *steps, f"check({number!r}, ({answer}))"]))

    assert "Not attempted yet." in text_of(cells[place].outputs), number
    assert "✓ Right." in run(solved(cells, place)), number
    assert slips["WRONG"][number], number
    for slip, diagnosis in slips["WRONG"][number]:
        said = verdict(slip)
        assert "✗ Not yet." in said and diagnosis in said, (number, slip, said)
    for route in slips.get("OTHER_ROUTES", {}).get(number, []):
        assert "✓ Right." in verdict(route), (number, route)
    assert run(HAVOC) == "wrecked\n"


@each_lesson
def test_answers_are_judged_and_change_no_other_cell(path, tmp_path):
    cells = cells_of(path)
    with kernel_in(tmp_path) as run:
        for place, cell in enumerate(cells):
            if has_tag(cell, "exercise"):
                assert cell.source.startswith("%%exercise\n"), cell.source
                try_exercise(run, path, cells, place)
            if cell.cell_type == "code":
                assert run(cell.source) == text_of(cell.outputs), cell.source


def test_every_key_has_one_exercise():
    exercises = [c for path in LESSONS for c in cells_of(path) if has_tag(c, "exercise")]
    assert sorted(map(number_of, exercises)) == sorted(KEYS)


@pytest.mark.parametrize("number", KEYS)
def test_nonsense_never_raises_or_passes(number):
    for answer in [
        "<b>",
        {},
        [],
        [[1], [1, 2]],
        np.nan,
        1j,
        object(),
        lambda *a: 1 / 0,
        lambda *a: "x",
    ]:
        verdict = check(number, answer)
        assert verdict.status == "wrong" and "<b><b>" not in verdict._repr_html_()


def test_a_function_must_work_on_every_input():
    def only_six_by_six(x, n_signal, mu):
        x = x.copy()
        x[:n_signal, :3, :3] += mu
        return x

    assert "fixed at 3 × 3" in check("1.2", only_six_by_six).message


def test_a_function_that_should_copy_must_not_change_its_input():
    assert "changes its input" in check("1.2", lambda x, n, mu: np.add(x, mu, out=x)).message
