"""Read the lessons, and run code in a real kernel, as a notebook does."""

import re
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from lesson_files import lessons

ROOT = Path(__file__).parents[2]
LESSONS = lessons()
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells_of(path):
    return nbformat.read(path, 4).cells


def has_tag(cell, tag):
    return tag in cell.metadata.get("tags", [])


def number_of(exercise):
    return re.findall(r'check\(\s*"(.*?)"', exercise.source)[-1]


def solved(cells, place):
    """The code of the exercise at that place, with its solution pasted above the check."""
    solution = re.search(r"```python\n(.*?)```", cells[place + 2].source, re.DOTALL)[1]
    blank, check, arguments = cells[place].source.rpartition("\ncheck(")
    return f"{blank}\n{solution}{check}{arguments}"


def text_of(outputs):
    """What nbval compares. It leaves out pictures, and a figure's size in pixels."""
    parts = [o.get("text") or o.get("data", {}).get("text/plain", "") + "\n" for o in outputs]
    return re.sub(r"(?m)^<Figure size .*\n|^\n", "", "".join(parts))


@contextmanager
def kernel_in(folder):
    """Give a function that runs a cell, returns its text and notes its `pictures`.

    An error fails the test.
    """
    manager, client = start_new_kernel(cwd=str(folder))

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=600)
        outcome = reply["content"]
        assert outcome["status"] == "ok", f"{code}\n{outcome['ename']}: {outcome['evalue']}"
        data = [message["content"].get("data", {}) for message in messages]
        run.pictures = [hash(d["image/png"]) for d in data if "image/png" in d]
        shown = ("stream", "display_data", "execute_result")
        return text_of(m["content"] for m in messages if m["msg_type"] in shown)

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
