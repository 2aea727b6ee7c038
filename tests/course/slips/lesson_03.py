"""Answers to lesson 03, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "3.1": [("'a'", "minus sign")],
    "3.2": [("G[0, :, 0]", "j axis of the core, not the feature axis")],
    "3.3": [("lambda g, j, k: g[:, j, k].argmax()", "absolute")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {
    "3.2": ["list(-G[:, 1, 0])"],
}
