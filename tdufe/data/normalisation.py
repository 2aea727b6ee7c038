"""Put counts and intensities on a scale that can be tested."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from tdufe._input.checks import (
    Tensor,
    as_tensor,
    in_safe_units,
    require_features_in_rows,
    require_finite,
    require_integer,
    require_memory,
    require_number,
)
from tdufe._input.labels import Labels
from tdufe._input.values import are_whole

_MIN_READS = 10
LARGEST_LOGARITHM = 100


def log_cpm(
    counts: Tensor,
    min_cpm: float | None = None,
    min_samples: int | None = None,
    *,
    median_ratio: bool = True,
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
        samples; 0 keeps every feature. By default `min_cpm` is 1, or else ten reads in the
        shallowest sample, and `min_samples` is one group: the `replicate` axis, or else the
        shortest axis of a tensor that is longer than 2, or else 2.
    median_ratio
        Rescale each sample so that its median feature is at its usual level. Counts per million
        are shares: without this, when a few busy features rise, all others seem to fall.

    Examples
    --------
    >>> log_cpm([[999_999, 1_999_998], [1, 2]]).round(1)
    array([[19.9, 19.9]])
    """
    array, labels = _checked(counts)
    matrix, unit = in_safe_units(array)
    matrix = matrix.reshape(len(array), -1)
    _refuse_logarithms(matrix * unit, "counts")
    depths = matrix.sum(axis=0)
    if not depths.all():
        raise ValueError(f"Sample {labels.list_samples(depths == 0)} has no counts. Leave it out.")
    min_cpm = _ten_reads(depths * unit, labels) if min_cpm is None else min_cpm
    min_samples = _group_size(labels) if min_samples is None else min_samples
    require_number(min_cpm, "min_cpm", 0)
    require_integer(min_samples, "min_samples", 0, matrix.shape[1])

    cpm = matrix / (depths / 1e6)
    keep = (cpm > min_cpm).sum(axis=1) >= min_samples
    if not keep.any():
        raise ValueError("No feature passes the filter. Lower min_cpm or min_samples.")
    cpm = cpm[keep]
    if median_ratio:
        cpm /= 2 ** _sample_offsets(np.log2(np.where(cpm > 0, cpm, np.nan)))
    return _labelled_like(counts, keep, np.log2(cpm + 0.5).reshape(-1, *array.shape[1:]))


def log_intensities(intensities: Tensor, *, logged: bool = False) -> Any:
    """Return log₂ intensities, with the samples on one scale and low values in the gaps.

    Zero or NaN means "not detected". Each sample is shifted so that its median feature is at its
    usual level. Gaps get the 1st percentile of all values, or the feature's own lowest value if
    that is less. A feature detected in fewer than two samples is dropped.

    A DataArray or DataFrame keeps its type and labels, and has the number of filled values in
    ``attrs["n_filled"]``. A DataArray also has each feature's number, as a coordinate.

    Parameters
    ----------
    intensities
        Features on axis 0, as from mass spectrometry or a microarray.
    logged
        The values are logarithms already. Then only NaN means "not detected".

    Examples
    --------
    >>> log_intensities([[1024, 2048, 1024], [256, 512, 256], [64, 128, 0]]).round(1)
    array([[10.3, 10.3, 10.3],
           [ 8.3,  8.3,  8.3],
           [ 6.3,  6.3,  6.3]])
    """
    array, labels = _checked(intensities)
    logs = array.reshape(len(array), -1).astype(float)
    require_finite(known := np.where(np.isnan(logs), 0, logs))
    if logged and known.max() > LARGEST_LOGARITHM:
        raise ValueError(
            f"x reaches {known.max():,.6g}, so these are not logarithms. Leave out logged=True, "
            "or use tdufe.log_cpm for counts."
        )
    if not logged:
        _refuse_logarithms(known, "intensities")
        logs = np.log2(np.where(known > 0, known, np.nan))
    keep = np.isfinite(logs).sum(axis=1) >= 2
    logs = logs[keep]
    gaps = np.isnan(logs)
    if (empty := gaps.all(axis=0)).any():
        raise ValueError(f"Sample {labels.list_samples(empty)} has no values. Leave it out.")

    logs -= _sample_offsets(logs)
    lowest = np.minimum(np.nanmin(logs, axis=1, keepdims=True), np.nanquantile(logs, 0.01))
    filled = np.where(gaps, lowest, logs).reshape(-1, *array.shape[1:])
    result = _labelled_like(intensities, keep, filled)
    if isinstance(result, xr.DataArray):
        result = result.assign_coords(n_filled=(result.dims[0], gaps.sum(axis=1)))
    if not isinstance(result, np.ndarray):
        result.attrs = result.attrs | {"n_filled": int(gaps.sum())}
    return result


def _checked(x: Tensor) -> tuple[np.ndarray, Labels]:
    array = as_tensor(x)
    require_features_in_rows(x, array.shape)
    require_memory(array.size, f"Normalising shape {array.shape}")
    return array, Labels.of(x, array.shape)


def _refuse_logarithms(matrix: np.ndarray, kind: str) -> None:
    remedy = "To put logarithms on one scale, pass them to tdufe.log_intensities(x, logged=True)."
    if matrix.min() < 0:
        raise ValueError(
            f"x has negative values, so these are not raw {kind}. If a background was subtracted, "
            f"pass x.clip(0). {remedy}"
        )
    if len(matrix) >= 100 and matrix.max() < 50 and not are_whole(matrix):
        raise ValueError(
            f"x has only small, fractional values, so it looks like logarithms already. {remedy} "
            "If they are raw values in large units, pass 1e6 * x."
        )


def _ten_reads(depths: np.ndarray, labels: Labels) -> float:
    """Return the level below which the shallowest sample would differ only by being shallow."""
    if (failed := (depths < np.median(depths) / 50) & (depths < 1e6)).any():
        raise ValueError(
            f"Sample {labels.list_samples(failed)} has only {depths.min():,.0f} reads, against a "
            f"median of {np.median(depths):,.0f}, so few features can be compared in it. "
            "Leave it out, or set min_cpm yourself."
        )
    return max(1, _MIN_READS * 1e6 / depths.min())


def _group_size(labels: Labels) -> int:
    sizes = labels.shape[1:]
    if "replicate" in labels.dims:
        return labels.shape[labels.axis("replicate")]
    # An axis of two levels is more often a comparison than a pair of replicates.
    axes = [size for size in sizes if 2 < size < np.prod(sizes)]
    return min(axes, default=min(2, (int(np.prod(sizes)) + 1) // 2))


def _sample_offsets(logs: np.ndarray) -> np.ndarray:
    """Return each sample's median distance from the features' means. NaN is "not seen"."""
    n_seen = np.isfinite(logs).sum(axis=1)
    # A feature that is often unseen is seen only when it happens to be high.
    reliable = logs[n_seen >= max(1, np.quantile(n_seen, 0.75))]
    distances = np.ma.masked_invalid(reliable - np.nanmean(reliable, axis=1, keepdims=True))
    return np.ma.median(distances, axis=0).filled(0)


def _labelled_like(x: Tensor, keep: np.ndarray, values: np.ndarray) -> Any:
    if isinstance(x, xr.DataArray):
        return x[keep].copy(data=values, deep=False)
    if isinstance(x, pd.DataFrame):
        return pd.DataFrame(values, x.index[keep], x.columns)
    return values
