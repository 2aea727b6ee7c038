"""Answers to lesson 10, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "10.1": [("lambda t: t @ t.T / np.trace(t @ t.T)", "features × features")],
    "10.2": [("lambda v, g: np.var([v[g == a].mean() for a in set(g)]) / v.var()", "weigh")],
    "10.3": [("20 ** 0.5", "n − 1")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {}
