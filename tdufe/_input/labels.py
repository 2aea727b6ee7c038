"""Names of axes, levels and features, carried from the input to tables and plots."""

from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from tdufe._input.checks import Tensor, is_integer, listed, require_choice, require_integer


@dataclass(frozen=True)
class Labels:
    """The labels of a tensor. A plain array has the axes feature, j, k, … and numbered levels."""

    shape: tuple[int, ...]
    dims: tuple[str, ...]
    coords: dict[str, xr.Variable]

    @classmethod
    def of(cls, x: Tensor | None, shape: tuple[int, ...]) -> "Labels":
        if isinstance(x, pd.DataFrame):
            names = {"feature": x.index.to_flat_index(), "sample": x.columns.to_flat_index()}
            coords = {dim: xr.Variable(dim, index.to_numpy()) for dim, index in names.items()}
            return cls(shape, tuple(names), coords)
        if isinstance(x, xr.DataArray):
            coords = {str(name): values for name, values in x.coords.variables.items()}
            return cls(shape, tuple(map(str, x.dims)), coords)
        sample_dims = [chr(ord("j") + axis) for axis in range(len(shape) - 1)]
        return cls(shape, ("feature", *(sample_dims if len(shape) > 2 else ["sample"])), {})

    @property
    def _sample_sizes(self) -> dict[str, int]:
        return dict(zip(self.dims[1:], self.shape[1:], strict=True))

    def __str__(self) -> str:
        layout = " × ".join(f"{size} {dim}" for dim, size in self._sample_sizes.items())
        text = f"{self.shape[0]:,} features × {prod(self.shape[1:]):,} samples"
        return f"{text} ({layout})" if len(self.shape) > 2 else text

    def axis(self, axis: int | str) -> int:
        """Return the number of an axis that is given by name or number."""
        if is_integer(axis):
            require_integer(axis, "The axis", -len(self.dims), len(self.dims) - 1)
            return int(axis) % len(self.dims)
        require_choice(axis, "axis", self.dims)
        return self.dims.index(str(axis))

    def levels(self, axis: int) -> pd.Index:
        dim = self.dims[axis]
        values = self.coords[dim].values if dim in self.coords else range(self.shape[axis])
        return pd.Index(values, name=dim, tupleize_cols=False)

    def features(self) -> pd.DataFrame:
        """Return a table with a row for each feature and a column for each annotation."""
        annotations = {
            name: values.values
            for name, values in self.coords.items()
            if values.dims == self.dims[:1] and name != self.dims[0]
        }
        return pd.DataFrame(annotations, index=self.levels(0))

    def factor_names(self) -> list[str]:
        """Return the names of the sample axes, and of the other coordinates on them."""
        extra = [name for name, v in self.coords.items() if v.dims and self.dims[0] not in v.dims]
        return list(dict.fromkeys([*self.dims[1:], *extra]))

    def per_sample(self, name: str) -> np.ndarray:
        """Return each sample's value of an axis or a coordinate, in the samples' shape."""
        sizes = self._sample_sizes
        values = self.coords[name] if name in self.coords else xr.Variable(name, range(sizes[name]))
        return values.set_dims(sizes).values

    def factor_name(self, name: int | str) -> str:
        """Return the sample axis or coordinate that the user means by a name or an axis number."""
        if is_integer(name):
            name = self.dims[self.axis(name)]
        if name == self.dims[0]:
            raise ValueError("Axis 0 holds the features. Name a sample axis: 1 or higher.")
        names = self.factor_names()
        spellings = [known for known in names if known.casefold() == str(name).strip().casefold()]
        name = spellings[0] if len(spellings) == 1 else name
        require_choice(name, "factor", names)
        return str(name)

    def sample_names(self, first_axis: int = 1) -> list[str]:
        """Name every combination of levels from `first_axis` on, in C order."""
        levels = [self.levels(axis) for axis in range(first_axis, len(self.dims))]
        return [", ".join(map(str, cell)) for cell in product(*levels)]

    def own_names(self) -> np.ndarray | None:
        """Return the names that the samples came with, if they have any."""
        name = "sample" if "sample" in self.coords or len(self.dims) > 2 else self.dims[1]
        return self.per_sample(name).ravel() if name in self.coords else None

    def list_samples(self, mask: np.ndarray) -> str:
        names = self.own_names()
        names = np.array(self.sample_names()) if names is None else names
        return listed([f"({name})" for name in names[mask]])

    def in_sample_order(self, values: Any) -> Any:
        """Match labelled values to the samples by name; leave others as they are."""
        sizes, names = self._sample_sizes, self.own_names()
        if isinstance(values, pd.DataFrame) and values.shape == self.shape[1:]:
            values = xr.DataArray(values, dims=self.dims[1:])
        elif isinstance(values, pd.Series) and set(values.index.names) <= set(sizes) - {"sample"}:
            values = values.to_xarray()
        if isinstance(values, xr.DataArray):
            has_names = "sample" in values.coords and values["sample"].dims == values.dims
            if has_names and names is not None:
                values = pd.Series(values.values.ravel(), values["sample"].values.ravel())
            elif set(values.dims) <= set(sizes):
                for dim in set(values.indexes) & set(self.coords):
                    rows = _positions(values.indexes[dim], self.coords[str(dim)].values)
                    values = values.isel({dim: rows})
                return values.variable.set_dims(sizes | dict(values.sizes)).values
            elif values.ndim in (1, 2):
                values = values.to_pandas()
        if isinstance(values, pd.Series | pd.DataFrame) and names is not None:
            return values.iloc[_positions(values.index, names)]
        return values


def _positions(index: pd.Index, names: np.ndarray) -> np.ndarray:
    rows = {str(label).strip(): row for row, label in enumerate(index)}
    wanted = [str(name).strip() for name in names.tolist()]
    for name in wanted:
        if name not in rows or len(rows) < len(index):
            raise ValueError(
                f"The pattern or design needs exactly one entry named {name!r}, since the samples "
                "may not be in its order. Give a column of the sample sheet by its name, or index "
                "the values by sample, as sheet.set_index('sample') does."
            )
    return np.array([rows[name] for name in wanted])
