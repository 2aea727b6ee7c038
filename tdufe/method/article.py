"""The article's method, from top to bottom, as lessons 02 to 04 build it.

>>> import tdufe
>>> _, loadings = feature_vector(tdufe.article_data().x, component=(0, 0))
>>> qvalues = benjamini_hochberg(article_pvalues(loadings))
>>> np.flatnonzero(qvalues < 0.05)
array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9])
"""

import numpy as np
from scipy.special import erfc
from scipy.stats import false_discovery_control

from tdufe.method.compression import compressed_hosvd, full_ranks


def feature_vector(x: np.ndarray, component: tuple[int, ...] | None) -> tuple[int, np.ndarray]:
    """Return the number of the feature vector that goes with `component`, and its loadings.

    Without a component, take the first feature vector, as the article's hundred runs do.
    """
    # 1. The HOSVD of the raw tensor (lesson 02). The shortcut gives what hosvd.py gives.
    ranks = [1] * x.ndim if component is None else full_ranks(x.shape)
    core, vectors = compressed_hosvd(x, ranks)

    # 2. Fix the sample vectors in the core, and find its largest value (lesson 03).
    number = 0 if component is None else int(np.argmax([abs(slab[component]) for slab in core]))
    return number, vectors[0][:, number]


def article_pvalues(loadings: np.ndarray) -> np.ndarray:
    """Judge each loading by the mean and SD of them all (lesson 04)."""
    sd = loadings.std(ddof=1)
    if sd <= 1e-12 * np.abs(loadings).max():
        return np.ones(len(loadings))  # equal loadings: none stands out

    # 3. Turn the loadings into z-scores.
    return chi2_pvalues((loadings - loadings.mean()) / sd)


def chi2_pvalues(z: np.ndarray) -> np.ndarray:
    """Return the upper tail of χ² with one degree of freedom, at z²."""
    # 4. That is the area in both tails of the normal curve, which erfc gives.
    return erfc(np.abs(z) / np.sqrt(2))


def benjamini_hochberg(pvalues: np.ndarray) -> np.ndarray:
    """Return q-values. The features whose q-value is below the FDR level are selected."""
    # 5. Allow for the number of features tested.
    return false_discovery_control(pvalues, method="bh")
