"""Answers to lesson 05, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "5.1": [("lambda y, f, p: np.var(f) / np.var(y - f)", "degrees of freedom")],
    "5.2": [("33", "additive")],
    "5.3": [("(j >= 3) | (k >= 3)", "true block")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {
    "5.3": ["np.outer([0, 0, 0, 1, 1, 1], [0, 0, 0, 2, 2, 2]) - 1"],
}
