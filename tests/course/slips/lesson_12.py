"""Answers to lesson 12, as code whose last line is the answer."""

WITHIN = """
def within(values, is_case, batch):
    differences, weights = [], []
    for name in set(batch):
        a, b = values[(batch == name) & is_case], values[(batch == name) & ~is_case]
        if len(a) and len(b):
            differences.append(a.mean() - b.mean())
            weights.append(1 / (1 / len(a) + 1 / len(b)))
    return np.average(differences, weights=weights)
within
"""
REGRESSION = """
columns = lambda c, b: np.column_stack([c, b[:, None] == np.unique(b)]).astype(float)
lambda v, c, b: np.linalg.lstsq(columns(c, b), v)[0][0]
"""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "12.1": [
        ("lambda t, p: np.outer(t @ p, p)", "part to remove"),
        ("lambda t, p: t - p", "own amount"),
        ("lambda t, p: np.subtract(t, np.outer(t @ p, p), out=t)", "changes its input"),
    ],
    "12.2": [("256", "before turning"), ("2**4 + 2**4", "add up to 16"), ("16", "fourth")],
    "12.3": [("'a'", "move together"), ("'c'", "no regard")],
    "12.4": [
        ("lambda v, c, b: v[c].mean() - v[~c].mean()", "ignores the batches"),
        (WITHIN.replace(", weights=weights", ""), "its weight"),
        (WITHIN.replace("1 / (1 / len(a) + 1 / len(b))", "len(a) + len(b)"), "sizes"),
        ("lambda v, c, b: np.nan", "only one kind"),
        (WITHIN.replace("a.mean() - b.mean()", "b.mean() - a.mean()"), "sign"),
    ],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {
    "12.1": ["lambda t, p: [row - (row @ p) * p for row in t]"],
    "12.2": ["2 * 2.83**4"],
    "12.4": [WITHIN, REGRESSION],
}
