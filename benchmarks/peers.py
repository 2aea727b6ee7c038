"""The best that a user could write without tdufe."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorly as tl
from scipy import stats
from statsmodels.regression.linear_model import OLS
from tensorly.decomposition import tucker
from tensorly.tenalg import multi_mode_dot

_J, _K = np.indices((6, 6)).reshape(2, 36) < 3


def tensorly_hosvd(x: np.ndarray, rank: Sequence[int]) -> Any:
    return tucker(x, list(rank), n_iter_max=0)


def numpy_hosvd(x: np.ndarray, rank: Sequence[int]) -> Any:
    factors = [
        np.linalg.svd(tl.unfold(x, axis), full_matrices=False)[0][:, :size]
        for axis, size in enumerate(rank)
    ]
    return multi_mode_dot(x, factors, transpose=True), factors


def _selected(pvalues: Any) -> np.ndarray:
    return stats.false_discovery_control(pvalues) < 0.05


def article_selection(x: np.ndarray) -> np.ndarray:
    loadings = tensorly_hosvd(x, (10, 6, 6)).factors[0][:, 0]
    return _selected(stats.chi2.sf(stats.zscore(loadings, ddof=1) ** 2, 1))


def f_oneway_selection(x: np.ndarray) -> np.ndarray:
    table = x.reshape(len(x), 36)
    cells = [table[:, cell == 2 * _J + _K] for cell in range(4)]
    return _selected(stats.f_oneway(*cells, axis=1).pvalue)


def statsmodels_selection(x: np.ndarray) -> np.ndarray:
    design = np.column_stack([np.ones(36), _J, _K, _J & _K])
    return _selected([OLS(feature.ravel(), design).fit().f_pvalue for feature in x])


def _f_test_selection(x: np.ndarray, *labels: np.ndarray) -> np.ndarray:
    columns = np.column_stack(labels)
    basis = np.linalg.qr(columns - columns.mean(axis=0))[0]
    table = x.reshape(len(x), 36)
    explained = np.sum((table @ basis) ** 2, axis=1)
    df = len(labels), 35 - len(labels)
    return _selected(
        stats.f.sf(explained / df[0] * df[1] / (36 * table.var(axis=1) - explained), *df)
    )


def hundred_runs() -> np.ndarray:
    rng = np.random.default_rng(0)
    decisions = []
    for _ in range(100):
        x = rng.normal(size=(1000, 6, 6))
        x[:10, :3, :3] += 2
        decisions.append(
            [article_selection(x), _f_test_selection(x, _J, _K), _f_test_selection(x, _J & _K)]
        )
    return np.mean(decisions, axis=0)
