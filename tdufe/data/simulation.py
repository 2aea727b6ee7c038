"""Data sets in which the true features are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from inspect import signature
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tdufe._input.checks import require_choice, require_integer, require_memory, require_number
from tdufe._input.design import as_pattern
from tdufe._input.labels import Labels
from tdufe.method.patterns import first_block

NOISES = ("normal", "heavy", "skewed", "counts")
Seed = int | Sequence[int] | np.random.Generator | None


@dataclass(frozen=True, eq=False)
class Simulation:
    """The tensor `x`, and `truth`: a boolean mask of the features that carry the signal."""

    x: np.ndarray
    truth: np.ndarray

    def __repr__(self) -> str:
        return f"Simulation of {Labels.of(self.x, self.x.shape)}; {self.truth.sum():,} are true"


def simulate(
    n_features: int = 1000,
    shape: Sequence[int] = (6, 6),
    n_signal: int = 10,
    mu: float = 2.0,
    sigma: float = 1.0,
    seed: Seed = None,
    *,
    pattern: str | ArrayLike = "block",
    noise: str = "normal",
    tail_df: float = 3.0,
    spread: float = 0.0,
    baseline: float = 0.0,
    batch: float = 0.0,
    groups: int = 0,
    correlation: float = 0.5,
    mixed_signs: bool = False,
    shuffle: bool = False,
) -> Simulation:
    """Draw noise, and add `mu` times a pattern to the first `n_signal` features.

    The defaults are the article's setting.

    Parameters
    ----------
    n_features, shape
        The number of features, and the size of each sample axis.
    n_signal, mu, sigma
        The number of true features, the height of their signal, and the SD of the noise.
    seed
        The same seed gives the same data. By default each call draws new data.
    pattern
        "block" is 1 in the first half of every axis (the smaller part, if the size is odd)
        and 0 elsewhere. "trend" is a product of ramps from 1 down to 0. Or an array of `shape`.
    noise
        "normal"; "heavy", Student's t; "skewed", exponential; or "counts", Poisson with
        mean 1 and so with many ties and zeros. Each has SD 1 before `sigma` is applied.
    tail_df
        Degrees of freedom of the heavy noise: the fewer, the heavier.
    spread
        Unequal noise: each null feature's SD is multiplied by exp N(0, spread²).
    baseline
        Each feature gets a level of its own from N(baseline, (baseline / 4)²).
    batch
        Each feature gets N(0, batch²) times a batch pattern, which is +1 and −1 on alternate
        levels of the last axis.
    groups, correlation
        Deal the features in turn into this many groups. The noise of two features in one group
        has this correlation.
    mixed_signs
        Every second true feature goes down instead of up.
    shuffle
        Put the features, and the levels of each axis, in random order.

    Examples
    --------
    >>> simulate(seed=1)
    Simulation of 1,000 features × 36 samples (6 j × 6 k); 10 are true
    """
    shape = tuple(shape) if np.iterable(shape) else (shape,)  # type: ignore[assignment]
    require_integer(n_features, "n_features", 1)
    require_integer(n_signal, "n_signal", 0, n_features)
    for size in shape or [None]:
        require_integer(size, "Each size in shape", 2)
    require_number(mu, "mu")
    require_number(tail_df, "tail_df", 2.1)
    for name, value in dict(sigma=sigma, spread=spread, baseline=baseline, batch=batch).items():
        require_number(value, name, 0)
    if spread > 10:
        raise ValueError(f"spread is an SD of logarithms, at most 10, not {spread}. Try 0.4.")
    require_integer(groups, "groups", 0, n_features)
    require_number(correlation, "correlation", 0)
    if correlation > 1:
        raise ValueError(f"correlation can be at most 1, not {correlation}. Try 0.5.")
    require_choice(noise, "noise", NOISES)
    full_shape = (int(n_features), *map(int, shape))
    require_memory(prod(full_shape), f"A simulation of shape {full_shape}")

    rng = _generator(seed)
    x = _noise(rng, noise, tail_df, full_shape)
    if groups:
        shared = _noise(rng, noise, tail_df, (groups, *shape))[np.arange(n_features) % groups]
        x = np.sqrt(1 - correlation) * x + np.sqrt(correlation) * shared
    x *= sigma
    per_feature = (n_features,) + (1,) * len(shape)
    if spread:
        x[n_signal:] *= rng.lognormal(0, spread, per_feature)[n_signal:]
    signs = (-1.0 if mixed_signs else 1.0) ** np.arange(n_signal)
    x[:n_signal] += np.multiply.outer(mu * signs, _planted(pattern, full_shape[1:]))
    if baseline:
        x += rng.normal(baseline, baseline / 4, per_feature)
    if batch:
        x += rng.normal(0, batch, per_feature) * (-1.0) ** np.arange(shape[-1])
    truth = np.arange(n_features) < n_signal
    if shuffle:
        orders = [rng.permutation(size) for size in full_shape]
        x, truth = x[np.ix_(*orders)], truth[orders[0]]
    return Simulation(x, truth)


@dataclass(frozen=True)
class Runs:
    """Simulations that are drawn one at a time, and are the same on every pass."""

    n_runs: int
    seed: int
    settings: dict[str, Any]

    def __len__(self) -> int:
        return self.n_runs

    def __iter__(self) -> Iterator[Simulation]:
        return (simulate(seed=[self.seed, run], **self.settings) for run in range(self.n_runs))


def simulate_runs(n_runs: int, seed: int = 0, **settings: Any) -> Runs:
    """Return `n_runs` independent simulations, with the `settings` of `simulate`.

    Only one of them is in memory at a time.
    """
    require_integer(n_runs, "n_runs", 1)
    require_integer(seed, "seed", 0)
    for name in settings:
        require_choice(name, "setting", signature(simulate).parameters)
    return Runs(n_runs, seed, settings)


def _generator(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(f"seed must be a whole number of at least 0, not {seed!r}.") from None


def _noise(rng: np.random.Generator, kind: str, df: float, shape: tuple[int, ...]) -> np.ndarray:
    if kind == "heavy":
        return rng.standard_t(df, shape) / np.sqrt(df / (df - 2))
    if kind == "skewed":
        return rng.standard_exponential(shape) - 1
    if kind == "counts":
        return rng.poisson(1.0, shape).astype(float)
    return rng.standard_normal(shape)


def _planted(pattern: str | ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    if not isinstance(pattern, str):
        return as_pattern(pattern, shape)
    require_choice(pattern, "pattern", ("block", "trend"))
    if pattern == "block":
        return first_block(shape)
    return reduce(np.multiply.outer, [np.linspace(1, 0, size) for size in shape])
