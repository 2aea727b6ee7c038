"""Answers to lesson 00, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "0.1": [("12", "adds")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {}
