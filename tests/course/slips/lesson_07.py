"""Answers to lesson 07, as code whose last line is the answer."""

PASSING = """
def passing(n, threshold):
    return sum(stats.chi2.sf((n - r) / r, 1) < threshold(r) for r in range(1, n // 2))
"""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "7.1": [("'a'", "regression")],
    "7.2": [("lambda f: (1 - f) / f", "square root")],
    "7.3": [("(20_000 * 36) ** 0.25", "Divide")],
    "7.4": [("'b'", "noisy")],
    "7.5": [
        (PASSING + "lambda n, q: passing(n, lambda r: q / n)", "Bonferroni"),
        (PASSING + "lambda n, q: passing(n, lambda r: q)", "not fdr itself"),
        (PASSING + "lambda n, q: passing(n, lambda r: q * r / n) + 1", "first number that fails"),
        (PASSING + "lambda n, q: passing(n, lambda r: q * r / n) / n", "the share"),
    ],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {
    "7.3": ["3.1"],
    "7.5": [PASSING + "lambda n, q: passing(n, lambda r: q * r / n)"],
}
