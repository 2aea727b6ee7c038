"""Answers to lesson 09, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "9.1": [("lambda c: 1e6 * c / c.sum()", "grand total")],
    "9.2": [("0", "baseline")],
    "9.3": [("'a'", "spread")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {}
