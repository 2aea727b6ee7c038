"""Sequencing counts: put them on a scale that can be tested, and notice when they are not."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from tdufe.checking import (
    Tensor,
    as_tensor,
    in_safe_units,
    require_integer,
    require_memory,
    require_number,
)
from tdufe.labels import Labels


def log_cpm(counts: Tensor, min_cpm: float = 1.0, min_samples: int | None = None) -> Any:
    """Drop rarely seen features, and return log₂(counts per million + 0.5) of the others.

    Library sizes come from all features. A DataArray or DataFrame keeps its type and labels,
    which tell you which features were kept.

    Parameters
    ----------
    counts
        Raw counts, with features on axis 0.
    min_cpm, min_samples
        Keep a feature with more than `min_cpm` counts per million in at least `min_samples`
        samples: by default half of them. With more than two groups, give the size of the
        smallest, so that a feature seen in one group only is kept. 0 keeps every feature.

    Examples
    --------
    >>> log_cpm([[999_999, 1_999_998], [1, 2]]).round(1)
    array([[19.9, 19.9]])
    """
    array = as_tensor(counts)
    require_memory(3 * array.size, f"log_cpm of shape {array.shape}")
    matrix = in_safe_units(array)[0].reshape(len(array), -1)
    min_samples = (matrix.shape[1] + 1) // 2 if min_samples is None else min_samples
    require_number(min_cpm, "min_cpm", 0)
    require_integer(min_samples, "min_samples", 0, matrix.shape[1])
    if matrix.min() < 0:
        raise ValueError(
            "x has negative values, so these are not counts. If they are logarithms already, "
            "leave out log_cpm."
        )
    depths = matrix.sum(axis=0)
    if not depths.all():
        empty = Labels.of(counts, array.shape).sample_names()[depths.argmin()]
        raise ValueError(f"Sample ({empty}) has no counts at all. Leave it out.")
    cpm = matrix / (depths / 1e6)
    keep = (cpm > min_cpm).sum(axis=1) >= min_samples
    if not keep.any():
        raise ValueError("No feature passes the filter. Lower min_cpm or min_samples.")
    logs = np.log2(cpm[keep] + 0.5).reshape(-1, *array.shape[1:])
    if isinstance(counts, xr.DataArray):
        return counts[keep].copy(data=logs, deep=False)
    if isinstance(counts, pd.DataFrame):
        return pd.DataFrame(logs, counts.index[keep], counts.columns)
    return logs


def refuse_raw_counts(matrix: np.ndarray) -> None:
    """Refuse count-like features × samples if nearly all features follow the samples' depth."""
    rows = matrix[:: 1 + len(matrix) // 20_000]
    if rows[0].min() < 0 or rows.min() < 0:
        return
    rows = rows[rows.any(axis=1)]
    means = rows.mean(axis=1)
    # Estimated counts are not whole numbers, but their means span orders of magnitude.
    if len(rows) < 10 or not ((rows == rows.round()).all() or means.mean() > 2 * np.median(means)):
        return
    deviations = rows / means[:, None] - 1
    # Rarely seen features say little about depth.
    weights = np.log1p(means / np.median(means))
    weights /= weights.sum()
    depth = weights @ deviations
    chance = np.sqrt(weights**2 @ np.mean(deviations**2, axis=1))
    if depth.std() > 2.5 * chance and weights @ (deviations @ depth > 0) > 0.8:
        raise ValueError(
            "x looks like raw counts: nearly all features rise and fall with the samples' "
            "sequencing depth, and a selection would reflect little else. Pass tdufe.log_cpm(x). "
            "If this common movement is what you study, pass np.log1p(x) instead."
        )
