"""Answers to lesson 02, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "2.1": [("(1000, 36)", "axis 0")],
    "2.2": [("lambda t, a: np.linalg.svd(t.reshape(t.shape[a], -1))[0][:, 0]", "scrambles")],
    "2.3": [("np.linalg.norm(small.core) / np.linalg.norm(x)", "Square")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {
    "2.1": ["[6, 6000]"],
    "2.2": ["lambda t, a: list(-np.linalg.eigh(unfold(t, a) @ unfold(t, a).T)[1][:, -1])"],
    "2.3": ["0.35"],
}
