"""Put a sample pattern into words."""

from collections.abc import Iterator

import numpy as np

from tdufe._input.checks import listed
from tdufe._input.labels import Labels
from tdufe.method.patterns import centred, high_side, unit_length


def where_high(pattern: np.ndarray, labels: Labels, or_samples: bool = True) -> str:
    """Name the levels at which a centred pattern of length 1 is high; failing that, the samples."""
    high = high_side(pattern)
    candidates = [c for c in _candidates(pattern, labels) if 0 < c[1].sum() < pattern.size]
    for text, samples in candidates:
        if (samples == high).all():
            return text
    fits = [unit_length(centred(samples.ravel())) @ pattern.ravel() for _, samples in candidates]
    if fits and max(fits) > 0.7:
        return f"{candidates[np.argmax(fits)][0]} (roughly)"
    if not or_samples:
        return ""
    names = np.array(labels.sample_names())[np.argsort(-pattern.ravel())[: high.sum()]]
    if pattern.ndim == 1:
        return f"{labels.dims[1]} = {listed(list(names))}"
    return f"({', '.join(labels.dims[1:])}) = {listed([f'({name})' for name in names])}"


def _candidates(pattern: np.ndarray, labels: Labels) -> Iterator[tuple[str, np.ndarray]]:
    """Yield short descriptions, each with its mask: single factors first, then a block of axes."""
    parts = {}
    for name in labels.factor_names():
        values = np.array([str(level) for level in labels.per_sample(name).flat])
        levels, first, codes = np.unique(values, return_index=True, return_inverse=True)
        # A column with nearly as many values as samples would fit any pattern.
        if 2 * len(levels) <= pattern.size and "" not in levels:
            means = np.bincount(codes, pattern.ravel()) / np.bincount(codes)
            high = high_side(means)
            text = f"{name} = {listed(list(values[np.sort(first[high])]))}"
            parts[name] = text, high[codes].reshape(pattern.shape), np.ptp(means)
            yield parts[name][:2]
    axes = [parts[dim] for dim in labels.dims[1:] if dim in parts]
    block = [part for part in axes if part[2] > max(size for *_, size in axes) / 3]
    if len(block) > 1:
        yield " and ".join(part[0] for part in block), np.all([part[1] for part in block], axis=0)
