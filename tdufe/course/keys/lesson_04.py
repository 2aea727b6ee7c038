"""Answer keys for lesson 04."""

import numpy as np
from scipy.special import ndtr

import tdufe
from tdufe.course.keys._shared import noise
from tdufe.course.marking import Function, Keys, Value
from tdufe.method.article import article_pvalues, chi2_pvalues


def loading_pvalues() -> Function:
    return Function(
        article_pvalues,
        [(noise(12),), (3 + 0.1 * noise(40),), (noise(200) ** 3,)],
        "Those few lines are the article's whole test.",
        {
            "Nearly: divide by n − 1 in the SD, with ddof=1.": lambda u: chi2_pvalues(
                (u - u.mean()) / u.std()
            ),
            "Square the z-scores before you take the χ² tail.": lambda u: chi2_pvalues(
                np.sqrt(np.maximum((u - u.mean()) / u.std(ddof=1), 0))
            ),
            "That is one of the two tails. Double it.": lambda u: article_pvalues(u) / 2,
            "Subtract the mean first.": lambda u: chi2_pvalues(u / u.std(ddof=1)),
            "That is the lower tail. Use sf, not cdf.": lambda u: 1 - article_pvalues(u),
            "That is one tail only. A large negative loading counts too.": lambda u: ndtr(
                (u.mean() - u) / u.std(ddof=1)
            ),
        },
    )


def chance_hits() -> Value:
    return Value(
        990 * 0.05,
        "About five times as many as there are true features.",
        {"That is the chance for one feature. There are 990 null features.": 0.05},
        tolerance=0.51,
    )


def bh_by_hand() -> Value:
    pvalues = np.array([0.004, 0.025, 0.028, 0.045, 0.6])
    return Value(
        np.sum(tdufe.benjamini_hochberg(pvalues) < 0.05),
        "The second is above its threshold, but is carried by the third.",
        {
            "Do not stop at the first failure. Find the last rank that passes.": 1,
            "Two pass their own thresholds, but every smaller P-value is taken too.": 2,
            "Four are below 0.05, but the threshold for rank 4 is 0.04.": 4,
        },
    )


KEYS: Keys = {
    "4.1": loading_pvalues,
    "4.2": chance_hits,
    "4.3": bh_by_hand,
}
