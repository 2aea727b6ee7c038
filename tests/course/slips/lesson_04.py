"""Answers to lesson 04, as code whose last line is the answer."""

METHOD = """
def attempt(x, j, k, fdr):
    dec = tdufe.hosvd(x)
    u = dec.factors[0][:, {vector}]
    p = 2 * stats.norm.sf(abs(stats.zscore(u, ddof=1)))
    return {rule}
attempt
"""
CORE = "abs(dec.core[:, j, k]).argmax()"
BH = "stats.false_discovery_control(p) <= fdr"

# Typical slips, each with words that its diagnosis must contain.
WRONG = {
    "4.1": [("lambda u: stats.chi2.sf(stats.zscore(u) ** 2, 1)", "ddof")],
    "4.2": [("0.05", "990"), ("0", "by luck"), ("5", "percentage"), ("n = 990 * 5%\nn", "0.05")],
    "4.3": [("1", "last rank"), ("0", "at least one")],
    "4.4": [
        (METHOD.format(vector=0, rule=BH), "Let the core choose"),
        (METHOD.format(vector=CORE, rule=f"p < p[{BH}].max(initial=0)"), "One is missing"),
        (METHOD.format(vector=CORE, rule="p < fdr"), "raw P-values"),
        (METHOD.format(vector=CORE, rule="p < fdr / len(p)"), "Bonferroni"),
        (METHOD.format(vector=CORE, rule="p < fdr * stats.rankdata(p) / len(p)"), "last rank"),
        (METHOD.format(vector=CORE, rule=f"np.flatnonzero({BH})"), "mask"),
        (METHOD.format(vector=CORE, rule=BH.replace("(p)", "(np.sort(p))")), "sorted order"),
    ],
}
# Right answers that differ from the solution.
OTHER_ROUTES = {
    "4.1": ["lambda u: 2 * stats.norm.sf(abs(stats.zscore(u, ddof=1)))"],
    "4.2": ["50", "49"],
    "4.4": [METHOD.format(vector=CORE, rule=BH)],
}
