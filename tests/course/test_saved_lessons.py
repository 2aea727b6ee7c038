"""Lessons and problem sets that learners saved from version 0.1.0 still run, and are still right.

The fixture maps each notebook's name to its code cells, with every solution filled in.
"""

import gzip
import json
from pathlib import Path

import pytest
from lesson_kernel import kernel_in

SAVED = json.loads(gzip.decompress(Path(__file__).with_name("saved_in_0.1.0.json.gz").read_bytes()))
# Every call is made as it was, but a study of many simulations stops after two of them.
BRIEFLY = """
import itertools, tdufe
_compare = tdufe.compare
tdufe.compare = lambda runs, *rest: _compare(itertools.islice(runs, 2), *rest)
"""


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_notebook_runs_and_its_answers_are_right(name, tmp_path):
    with kernel_in(tmp_path) as run:
        if name[:2] in ("07", "08"):
            run(BRIEFLY)
        for code in SAVED[name]:
            said = run(code)
            assert "\ncheck(" not in code or "✓ Right." in said, (code, said)
