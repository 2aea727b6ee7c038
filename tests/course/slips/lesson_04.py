"""Answers to lesson 04, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "4.1": [("lambda u: stats.chi2.sf(stats.zscore(u) ** 2, 1)", "ddof")],
    "4.2": [("0.05", "990")],
    "4.3": [("1", "last rank")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {
    "4.1": ["lambda u: 2 * stats.norm.sf(abs(stats.zscore(u, ddof=1)))"],
    "4.2": ["50"],
}
