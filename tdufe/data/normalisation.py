"""Sequencing counts: put them on a scale that can be tested, and notice when they are not."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from tdufe._input.checks import (
    Tensor,
    as_tensor,
    in_safe_units,
    require_integer,
    require_memory,
    require_number,
)
from tdufe._input.labels import Labels
from tdufe.method.patterns import centred


def log_cpm(
    counts: Tensor,
    min_cpm: float = 1.0,
    min_samples: int | None = None,
    *,
    median_ratio: bool = False,
) -> Any:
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
    median_ratio
        Then rescale each sample so that its median feature is at its usual level. Counts per
        million are shares: without this, when a few busy features rise, all others seem to fall.

    Examples
    --------
    >>> log_cpm([[999_999, 1_999_998], [1, 2]]).round(1)
    array([[19.9, 19.9]])
    """
    array = as_tensor(counts)
    require_memory(3 * array.size, f"log_cpm of shape {array.shape}")
    matrix, unit = in_safe_units(array)
    matrix = matrix.reshape(len(array), -1)
    min_samples = (matrix.shape[1] + 1) // 2 if min_samples is None else min_samples
    require_number(min_cpm, "min_cpm", 0)
    require_integer(min_samples, "min_samples", 0, matrix.shape[1])
    if matrix.min() < 0:
        raise ValueError(
            "x has negative values, so these are not counts. If they are logarithms already, "
            "leave out log_cpm."
        )
    if len(matrix) >= 100 and matrix.max() * unit < 30 and not _are_whole(matrix * unit):
        raise ValueError(
            "x has only small, fractional values, so it looks like logarithms already. "
            "Leave out log_cpm."
        )
    depths = matrix.sum(axis=0)
    if not depths.all():
        empty = Labels.of(counts, array.shape).sample_names()[depths.argmin()]
        raise ValueError(f"Sample ({empty}) has no counts at all. Leave it out.")
    cpm = matrix / (depths / 1e6)
    keep = (cpm > min_cpm).sum(axis=1) >= min_samples
    if not keep.any():
        raise ValueError("No feature passes the filter. Lower min_cpm or min_samples.")
    cpm = cpm[keep]
    if median_ratio:
        seen = cpm[cpm.all(axis=1)]
        if not seen.size:
            raise ValueError("No feature is seen in every sample. Use median_ratio=False.")
        cpm /= np.exp(np.median(centred(np.log(seen)), axis=0))
    logs = np.log2(cpm + 0.5).reshape(-1, *array.shape[1:])
    if isinstance(counts, xr.DataArray):
        return counts[keep].copy(data=logs, deep=False)
    if isinstance(counts, pd.DataFrame):
        return pd.DataFrame(logs, counts.index[keep], counts.columns)
    return logs


def screen_for_counts(matrix: np.ndarray) -> list[str]:
    """Refuse features × samples that look like raw counts of unequal depth; note milder cases."""
    if matrix[0].min() < 0:
        return []
    rows = matrix[:: 1 + len(matrix) // 20_000]
    rows = rows[rows.any(axis=1)]
    if len(rows) < 10 or rows.min() < 0:
        return []
    means = rows.mean(axis=1)
    # Estimated counts are not whole numbers, but like real ones they span orders of magnitude.
    wide_range = means.mean() > 2 * np.median(means) and rows.max() > 100
    if not (wide_range or _are_whole(rows)):
        return []
    deviations = rows / means[:, None] - 1
    # Rarely seen features say little about depth.
    weights = np.log1p(means / np.median(means))
    weights /= weights.sum()
    depth = weights @ deviations
    chance = np.sqrt(weights**2 @ np.mean(deviations**2, axis=1))
    if depth.std() > 2.5 * chance and (wide_range or weights @ (deviations @ depth > 0) > 0.8):
        raise ValueError(
            "x looks like raw counts: its samples differ in overall size, as they do in "
            "sequencing depth, and a selection would reflect that. Pass tdufe.log_cpm(x). "
            "If the values are normalised already, pass np.log1p(x)."
        )
    return ["The values look like raw counts; see tdufe.log_cpm."] if wide_range else []


def _are_whole(values: np.ndarray) -> bool:
    return bool((values == values.round()).all())
