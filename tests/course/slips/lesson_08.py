"""Answers to lesson 08, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "8.1": [("lambda t: stats.zscore(t, axis=1)", "length")],
    "8.2": [("lambda s, n: np.mean(abs(n) >= abs(s))", "Add 1")],
    "8.3": [("'a'", "squares")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {}
