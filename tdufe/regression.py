"""The supervised comparison: one linear model and F test for each feature, all at once."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tdufe._input.checks import (
    Tensor,
    as_numbers,
    as_tensor,
    in_safe_units,
    is_integer,
    require_choice,
    require_fdr,
    require_memory,
)
from tdufe._input.labels import Labels
from tdufe.method.article import f_pvalues
from tdufe.method.patterns import centred, first_block, first_halves, unit_length
from tdufe.method.shrinkage import shrunk_variances
from tdufe.results import Selection, pattern_and_step, scattered

MODELS = ("additive", "four_cell", "two_group")
Design = str | int | Sequence[str] | ArrayLike


def categorical_regression(
    x: Tensor,
    design: Design,
    *,
    adjust_for: Design | None = None,
    moderated: bool = False,
    fdr: float = 0.05,
) -> Selection:
    """Test for each feature whether `design` explains more than an intercept and `adjust_for`.

    Parameters
    ----------
    x
        Features on axis 0, then one or more sample axes.
    design
        A model that splits each sample axis in halves (the first is the smaller, if the size is
        odd): "additive" has an effect for each axis, "four_cell" a mean for each combination of
        halves, and "two_group" sets the first block against the rest. Or the names of one or
        more factors. Or a matrix with a row for each sample, in C order; redundant columns
        are harmless.
    adjust_for
        Terms to remove first, in any of the same forms.
    moderated
        Shrink each feature's residual variance towards the others', as limma does.
    fdr
        Features with a q-value below this are selected.

    Examples
    --------
    >>> import tdufe
    >>> categorical_regression(tdufe.article_data().x, "four_cell")
    Data:     1,000 features × 36 samples (6 j × 6 k)
    Method:   regression on four_cell, F(3, 32)
    Selected: 9 at FDR 0.05
    """
    require_fdr(fdr)
    array = as_tensor(x)
    labels = Labels.of(x, array.shape)
    require_memory(3 * array.size, f"Regression on {labels}")
    values, unit = in_safe_units(array)
    matrix = values.reshape(len(values), -1)

    columns = _columns(design, labels)
    nuisance = np.full((len(columns), 1), len(columns) ** -0.5)
    if isinstance(adjust_for, list | tuple) and not adjust_for:
        adjust_for = None
    if adjust_for is not None:
        nuisance = np.hstack([nuisance, _new_directions(_columns(adjust_for, labels), nuisance)])
    directions = _new_directions(columns, nuisance)
    df_model = directions.shape[1]
    df_residual = len(columns) - nuisance.shape[1] - df_model
    if df_model == 0:
        raise ValueError(
            "The design is constant, or collinear with adjust_for, so nothing is left to test. "
            "Give a design that varies within the groups that you adjust for."
        )
    if df_residual == 0:
        raise ValueError(
            f"The model has as many parameters as there are samples ({len(columns)}), so no "
            "residual degrees of freedom are left to estimate noise. Use fewer terms."
        )

    scores, residual, rounding = _fit(matrix, nuisance, directions)
    explained = np.vecdot(scores, scores)
    tested = explained + residual > rounding
    residual = np.where(residual > rounding, residual, 0)[tested]
    variances, df_prior = residual / df_residual, 0.0
    if moderated:
        variances, df_prior = shrunk_variances(residual, df_residual)
    with np.errstate(divide="ignore"):
        f_values = explained[tested] / df_model / variances
    pvalues = scattered(f_pvalues(f_values, df_model, df_residual + df_prior), tested, 1.0)

    pattern = effect = None
    if df_model == 1:
        contrast = columns[:, np.abs(directions.T @ columns).argmax()]
        pattern, step = pattern_and_step(
            contrast.reshape(array.shape[1:]), keep_sign=not _factor_names(design)
        )
        effect = scores[:, 0] * tested * (step * unit / (pattern.ravel() @ directions[:, 0]))
    method = f"{'moderated ' * moderated}regression on {_name(design)}"
    if adjust_for is not None:
        method += f", adjusted for {_name(adjust_for)}"
    method += f", F({df_model}, {df_residual})"
    return Selection(method, fdr, labels, pvalues, tested, pattern, effect)


def _fit(
    matrix: np.ndarray, nuisance: np.ndarray, directions: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return scores on `directions`, residual sums of squares, and what rounding could leave."""
    basis = np.hstack([nuisance, directions])
    coefficients = matrix @ basis
    total = np.vecdot(matrix, matrix)
    residual = total - np.vecdot(coefficients, coefficients)
    # That difference loses digits where the fit is close, as it is under a large baseline.
    close = np.flatnonzero(residual < 1e-4 * total)
    if close.size:
        rows = matrix[close] - matrix[close, :1]
        coefficients[close] = rows @ basis
        rows -= coefficients[close] @ basis.T
        residual[close] = np.vecdot(rows, rows)
    return coefficients[:, nuisance.shape[1] :], residual, 1e-28 * total


def _new_directions(columns: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Return an orthonormal basis of what `columns` adds to the orthonormal `known`."""
    varying = columns.T[np.ptp(columns, axis=0) > 1e-14 * np.abs(columns).max(axis=0)]
    scaled = unit_length(centred(varying / np.abs(varying).max(axis=1, keepdims=True))).T
    vectors, sizes, _ = np.linalg.svd(scaled - known @ (known.T @ scaled), full_matrices=False)
    return vectors[:, sizes > 1e-9]


def _factor_names(design: Any) -> list:
    if isinstance(design, str) or is_integer(design):
        return [design]
    is_list = isinstance(design, list | tuple) and all(isinstance(d, str) for d in design)
    return list(design) if is_list else []


def _name(design: Design) -> str:
    return " + ".join(map(str, _factor_names(design))) or "a matrix"


def _columns(design: Design, labels: Labels) -> np.ndarray:
    shape = labels.shape[1:]
    n_samples = int(np.prod(shape))
    if names := _factor_names(design):
        return np.hstack([_named_columns(name, labels) for name in names])
    columns = as_numbers(labels.in_sample_order(design), "The design").astype(float)
    if columns.shape in (shape, (n_samples,)):
        columns = columns.reshape(-1, 1)
    if columns.ndim != 2 or len(columns) != n_samples or not np.isfinite(columns).all():
        raise ValueError(
            f"A design matrix needs a row of finite numbers for each of the {n_samples} samples, "
            f"in C order. This one, of shape {columns.shape}, has other rows or missing values."
        )
    return columns


def _named_columns(name: str | int, labels: Labels) -> np.ndarray:
    shape = labels.shape[1:]
    if isinstance(name, str):
        require_choice(name, "model or factor", [*MODELS, *labels.factor_names()])
    if name not in MODELS:
        return labels.indicators(name)
    if 1 in shape:
        raise ValueError(
            f"The {name} model splits each sample axis in halves, but one has length 1. "
            "Remove it with x.squeeze()."
        )
    if name == "two_group":
        return first_block(shape).reshape(-1, 1)
    halves = np.stack([half.ravel() for half in first_halves(shape)], axis=1)
    if name == "additive":
        return halves
    cells = reduce(lambda code, half: 2 * code + half, halves.T)
    return (cells[:, None] == np.unique(cells)).astype(float)
