"""Which column of the sample sheet does each pattern follow, and how sure is that?"""

import numpy as np
from scipy.special import fdtrc

from tdufe.calibrated.permute import shuffles
from tdufe.method.patterns import centred, unit_length

_N_RELABELLINGS = 999


def best_columns(
    patterns: np.ndarray, columns: list[tuple[np.ndarray, np.ndarray]], n_tries: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return R² for each pattern and column, and each pattern's best column and P-value.

    A column is a mask of the samples that have a value, and a basis over those. `n_tries` says
    from how many candidates a search that knew the axes may have picked each pattern.
    """
    n_samples = patterns.shape[1]
    orders = np.vstack([np.arange(n_samples), shuffles(np.zeros(n_samples), _N_RELABELLINGS)])
    shares = np.empty((len(patterns), len(columns)))
    # The F test only puts columns on one scale. The P-values come from dealing the sheet's rows.
    chances = np.empty((len(patterns), len(columns), len(orders)))
    for row, pattern in enumerate(patterns):
        for column, (known, basis) in enumerate(columns):
            scores = unit_length(centred(pattern[orders[:, known]])) @ basis
            share = np.minimum(np.vecdot(scores, scores), 1 - 1e-12)
            df_model, df = basis.shape[1], len(basis) - 1 - basis.shape[1]
            chances[row, column] = fdtrc(df_model, df, share / (1 - share) * df / df_model)
            shares[row, column] = share[0]
    best = np.lexsort((-shares, chances[..., 0]))[:, 0]
    observed, dealt = chances[..., 0].min(axis=1) * n_tries, chances[..., 1:].min(axis=1)

    # Westfall and Young's steps: each pattern faces the luckiest match of itself and all weaker.
    weakest_first = np.argsort(-observed, kind="stable")
    luckiest = np.minimum.accumulate(dealt[weakest_first])
    n_luckier = np.sum(luckiest <= observed[weakest_first, None] * (1 + 1e-6), axis=1)
    pvalues = np.empty(len(patterns))
    pvalues[weakest_first] = (1 + np.maximum.accumulate(n_luckier[::-1])[::-1]) / len(orders)
    return shares, best, pvalues
