"""Select the features that follow a sample pattern."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from tensorly.tenalg import multi_mode_dot

from tdufe._input.checks import Tensor, in_safe_units
from tdufe.calibrated.permute import Fitter, Standardised
from tdufe.decomposition import Decomposition, feature_vectors, full_ranks, hosvd
from tdufe.method.patterns import as_pattern, centred, is_constant, unit_length
from tdufe.preparation import Prepared
from tdufe.results import Selection


def select(
    x: Tensor,
    method: str = "calibrated",
    *,
    component: Sequence[int] | int | None = None,
    along: str | int | None = None,
    pattern: ArrayLike | None = None,
    fdr: float = 0.05,
    missing: str = "error",
) -> Selection:
    """Test every feature against one sample pattern, and select at a false discovery rate.

    Without `component`, `along` or `pattern`, the strongest pattern is tested. It may be a batch
    effect: look at it before you use the list.

    Parameters
    ----------
    x
        Features on axis 0, then one or more sample axes. Pass counts through `log_cpm` first.
    method
        "calibrated" controls the false discovery rate among independent null features.
        "article" and "optimized_sd" select outlying entries of a feature vector of the HOSVD
        (by default the first); they control it only if all features have equal, normal noise.
    component
        One vector of `hosvd(x)` for each sample axis, counted from 0.
    along
        A sample axis or coordinate: test the pattern that varies along it only. The other axes,
        except one named "replicate", are held fixed, as in a paired test. Calibrated only.
    pattern
        One number for each sample. It must not have been fitted to these features.
    fdr
        Features with a q-value below this are selected.
    missing
        "error" refuses missing values, "drop" leaves their features untested, and "mean" fills
        in each feature's mean.

    Examples
    --------
    >>> import tdufe
    >>> select(tdufe.article_data().x)
    Pattern:  high where j = 0, 1, 2 and k = 0, 1, 2
    Data:     1,000 features × 36 samples (6 j × 6 k)
    Method:   calibrated, on the strongest pattern
    Selected: 10 at FDR 0.05 (10 higher there, 0 lower)
    """
    if sum(choice is not None for choice in (component, along, pattern)) > 1:
        raise ValueError("component, along and pattern each choose the pattern. Give only one.")
    data = Prepared.of(x, method, fdr, missing)
    if along is not None:
        return _select_along(data, along)
    if pattern is not None:
        return _select_pattern(data, pattern)
    if method != "calibrated":
        return _select_feature_vector(data, component)
    if component is not None:
        return _select_component(data, component)
    return data.calibrated("the strongest pattern", lambda z: z.search(data.x.shape[1:]))


def _decomposed(data: Prepared, component: Any) -> tuple[Decomposition, tuple[int, ...]]:
    dec = hosvd(data.x)
    dec.labels = data.labels
    indices = dec.checked_component(component)
    if np.abs(dec.core[:, *indices]).max() <= 1e-13 * np.abs(dec.core).max():
        raise ValueError(
            f"Component {indices} is zero in this data, so its vectors are arbitrary. "
            "Choose one with a large value in hosvd(x).core."
        )
    return dec, indices


def _select_feature_vector(data: Prepared, component: Any) -> Selection:
    if component is None:
        vectors, patterns, _ = feature_vectors(data.x, 1)
        return data.outliers("feature vector 0", vectors[:, 0], patterns[0])
    dec, component = _decomposed(data, component)
    index = int(np.abs(dec.core[:, *component]).argmax())
    return data.outliers(
        f"feature vector {index}, the strongest for component {component}",
        dec.factors[0][:, index],
        multi_mode_dot(dec.core[index], dec.factors[1:]),
    )


def _select_component(data: Prepared, component: Any) -> Selection:
    dec, component = _decomposed(data, component)
    vectors = [factor[:, i] for factor, i in zip(dec.factors[1:], component, strict=True)]

    def fit(others: np.ndarray, near: np.ndarray | None) -> np.ndarray:
        factors = hosvd(others, (1, *full_ranks(others.shape)[1:])).factors[1:]
        refitted = [
            matching_vector(factor, index, None if near is None else vector)
            for factor, index, vector in zip(factors, component, vectors, strict=True)
        ]
        return reduce(np.kron, refitted)

    return data.refitted(f"component {component}", fit, reduce(np.kron, vectors))


def matching_vector(factor: np.ndarray, index: int, near: np.ndarray | None) -> np.ndarray:
    """Return column `index` of a refitted factor, or else the column most like `near`."""
    if near is None:
        return factor[:, min(index, factor.shape[1] - 1)]
    return factor[:, np.abs(near @ factor).argmax()]


def _select_pattern(data: Prepared, pattern: Any) -> Selection:
    if isinstance(pattern, str):
        raise TypeError(f"pattern takes numbers. For a factor's name, write along={pattern!r}.")
    pattern = data.labels.in_sample_order(pattern)
    values = in_safe_units(as_pattern(pattern, data.x.shape[1:]))[0].ravel()
    if is_constant(values):
        raise ValueError("pattern is the same in every sample. Give one that tells samples apart.")
    values = unit_length(centred(values))
    if data.method != "calibrated":
        return data.outliers("the given pattern", data.matrix @ values, values)
    return data.calibrated("the given pattern", lambda _: _fixed(values), values)


def _fixed(pattern: np.ndarray) -> Fitter:
    return lambda folds, near: np.tile(pattern, (folds.max() + 1, 1))


def _select_along(data: Prepared, along: str | int) -> Selection:
    if data.method != "calibrated":
        raise ValueError(f"along needs method='calibrated'. For {data.method!r}, give component.")
    factor, levels = data.labels.factor(along), data.labels.indicators(along)
    name = along if isinstance(along, str) else data.labels.dims[along]
    if levels.shape[1] < 2:
        raise ValueError(f"{name!r} has a single level. Choose a factor that varies.")
    fixed_axes = [
        axis
        for axis, dim in enumerate(data.labels.dims[1:])
        if dim != "replicate" and (factor == factor.take([0], axis)).all()
    ]
    samples = np.arange(factor.size).reshape(factor.shape)
    samples = np.moveaxis(samples, fixed_axes, range(len(fixed_axes)))
    strata = samples.reshape(int(np.prod(samples.shape[: len(fixed_axes)])), -1)

    def fitter(standardised: Standardised) -> Fitter:
        # Two levels leave nothing to fit.
        if levels.shape[1] == 2:
            return _fixed(levels[:, 1])
        return standardised.search(factor.shape, levels)

    return data.calibrated(f"the pattern along {name}", fitter, strata=strata)
