"""Answers to lesson 01, as code whose last line is the answer."""

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "1.1": [("'d'", "equations")],
    "1.2": [
        (
            "lambda x, n, mu: x + mu * np.outer(*[np.arange(m) < m // 2 for m in x.shape[1:]])",
            "Every feature",
        )
    ],
    "1.3": [("article.x[4][:3][:3].mean()", "twice")],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {
    "1.1": ["' (B) '"],
}
