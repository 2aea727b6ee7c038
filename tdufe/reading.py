"""Read a table and a sample sheet into a labelled tensor."""

from pathlib import Path

import pandas as pd
import xarray as xr


def read_tensor(table: Path, samples: Path, factors: list[str]) -> xr.DataArray:
    sheet = pd.read_csv(samples, dtype=str)
    frame = pd.read_csv(
        table, sep="\t" if ".tsv" in table.name else ",", index_col=0, keep_default_na=False
    )
    levels = {name: sheet[name].unique().tolist() for name in factors}
    shape = [len(level) for level in levels.values()] or [len(sheet)]
    dims = factors or ["sample"]
    coords = {name: (dims, sheet[name].to_numpy(str).reshape(shape)) for name in sheet}
    notes = {name: ("feature", frame[name].to_numpy(object)) for name in frame if name == "symbol"}
    values = frame[sheet["sample"]].to_numpy(float).copy().reshape(-1, *shape)
    labels = {"feature": frame.index.to_numpy(object), **coords, **levels, **notes}
    return xr.DataArray(values, dims=["feature", *dims], coords=labels)
