"""Answers to lesson 06, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "6.1": [("lambda s, t: np.mean(s[~t])", "selected ones")],
    "6.2": [("1000", "square root")],
    "6.3": [("'a'", "fresh noise")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {}
