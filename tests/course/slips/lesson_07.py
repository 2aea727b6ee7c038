"""Answers to lesson 07, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "7.1": [("'a'", "regression")],
    "7.2": [("lambda f: (1 - f) / f", "square root")],
    "7.3": [("(20_000 * 36) ** 0.25", "Divide")],
    "7.4": [("'b'", "noisy")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {
    "7.3": ["3.1"],
}
