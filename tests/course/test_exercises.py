"""Each exercise, with its blank and its solution taken from the lesson itself."""

import ast
import re
from pathlib import Path

import matplotlib
import nbformat
import numpy as np
import pytest
from matplotlib import pyplot as plt

from tdufe.course import check
from tdufe.course.exercises import KEYS

LESSONS = sorted((Path(__file__).parents[2] / "notebooks").glob("[01]?_*.ipynb"))

# A typical wrong answer, and words that its diagnosis must contain.
WRONG = {
    "0.1": ("12", "adds"),
    "1.1": ("'d'", "equations"),
    "1.2": (
        "lambda x, n, mu: x + mu * np.outer(*[np.arange(m) < m // 2 for m in x.shape[1:]])",
        "Every feature",
    ),
    "1.3": ("article.x[4][:3][:3].mean()", "twice"),
    "2.1": ("(1000, 36)", "axis 0"),
    "2.2": ("lambda t, a: np.linalg.svd(t.reshape(t.shape[a], -1))[0][:, 0]", "scrambles"),
    "2.3": ("np.linalg.norm(small.core) / np.linalg.norm(x)", "Square"),
    "3.1": ("'a'", "minus sign"),
    "3.2": ("G[0, :, 0]", "j axis of the core, not the feature axis"),
    "3.3": ("lambda g, j, k: g[:, j, k].argmax()", "absolute"),
    "4.1": ("lambda u: stats.chi2.sf(stats.zscore(u) ** 2, 1)", "ddof"),
    "4.2": ("0.05", "990"),
    "4.3": ("1", "last rank"),
    "5.1": ("lambda y, f, p: np.var(f) / np.var(y - f)", "degrees of freedom"),
    "5.2": ("33", "additive"),
    "5.3": ("(j >= 3) | (k >= 3)", "true block"),
    "6.1": ("lambda s, t: np.mean(s[~t])", "selected ones"),
    "6.2": ("1000", "square root"),
    "6.3": ("'a'", "fresh noise"),
    "7.1": ("'a'", "regression"),
    "7.2": ("lambda f: (1 - f) / f", "square root"),
    "7.3": ("(20_000 * 36) ** 0.25", "Divide"),
    "7.4": ("'b'", "noisy"),
    "8.1": ("lambda t: stats.zscore(t, axis=1)", "length"),
    "8.2": ("lambda s, n: np.mean(abs(n) >= abs(s))", "Add 1"),
    "8.3": ("'a'", "squares"),
    "9.1": ("lambda c: 1e6 * c / c.sum()", "grand total"),
    "9.2": ("0", "baseline"),
    "9.3": ("'a'", "spread"),
    "10.1": ("lambda t: t @ t.T / np.trace(t @ t.T)", "features × features"),
    "10.2": ("lambda v, g: np.var([v[g == a].mean() for a in set(g)]) / v.var()", "weigh"),
    "10.3": ("20 ** 0.5", "n − 1"),
}
OTHER_ROUTES = {
    "1.1": "' (B) '",
    "2.1": "[6, 6000]",
    "2.2": "lambda t, a: list(-np.linalg.eigh(unfold(t, a) @ unfold(t, a).T)[1][:, -1])",
    "2.3": "0.35",
    "3.2": "list(-G[:, 1, 0])",
    "4.1": "lambda u: 2 * stats.norm.sf(abs(stats.zscore(u, ddof=1)))",
    "4.2": "50",
    "5.3": "np.outer([0, 0, 0, 1, 1, 1], [0, 0, 0, 2, 2, 2]) - 1",
    "7.3": "3.1",
}


def names_bound(code):
    nodes = ast.parse(code).body
    targets = [target for node in nodes for target in getattr(node, "targets", [])]
    assigned = {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}
    return assigned | {node.name for node in nodes if isinstance(node, ast.FunctionDef)}


def exercises_of(path):
    """Run a lesson up to each exercise; yield its number, blank, solution and the namespace."""
    cells = nbformat.read(path, 4).cells
    places = [n for n, cell in enumerate(cells) if "exercise" in cell.metadata.get("tags", [])]
    lesson_code = [
        c.source for n, c in enumerate(cells) if c.cell_type == "code" and n not in places
    ]
    namespace = {}
    for n, cell in enumerate(cells[: max(places, default=-1) + 1]):
        if n in places:
            assert [c.metadata.tags for c in cells[n + 1 : n + 3]] == [["hint"], ["solution"]]
            solution = re.search(r"```python\n(.*?)```", cells[n + 2].source, re.DOTALL)[1]
            # An answer must not change what the rest of the lesson computes.
            assert not names_bound(solution) & names_bound("\n".join(lesson_code))
            yield re.search(r'check\("(.*?)"', cell.source)[1], cell.source, solution, namespace
        # The long simulations only print or plot, and nbval runs them.
        elif cell.cell_type == "code" and not cell.source.startswith(("turn(", "tdufe.compare(")):
            exec(re.sub(r"(?m)^scoreboard\(.*", "", cell.source), namespace)
            plt.close("all")


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize("path", LESSONS[:-1], ids=lambda path: path.stem)
def test_solutions_pass_and_blanks_and_slips_do_not(path):
    matplotlib.use("agg")
    seen = []
    with matplotlib.rc_context():
        for number, blank, solution, namespace in exercises_of(path):
            seen.append(number)
            for code, status in [(blank, "blank"), (solution, "right")]:
                scope = dict(namespace)
                exec(code, scope)
                assert eval(blank.splitlines()[-1], scope).status == status, number
            slip, diagnosis = WRONG[number]
            verdict = check(number, eval(slip, dict(namespace)))
            assert verdict.status == "wrong" and diagnosis in verdict.message, (number, verdict)
            if number in OTHER_ROUTES:
                assert check(number, eval(OTHER_ROUTES[number], dict(namespace))).status == "right"
    assert seen == [key for key in KEYS if key.startswith(f"{int(path.name[:2])}.")]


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
