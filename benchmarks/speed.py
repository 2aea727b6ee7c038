"""Recompute the tables of docs/speed.md: each feature beside its fastest peer, in one run.

python benchmarks/speed.py [hosvd tests files sliders lessons]
"""

import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from inspect import isfunction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import peers
import psutil
import xarray as xr
from report import ROOT, store, table, versions

import tdufe
from tdufe.course import explore

Job = Callable[[], object]
Rows = Iterator[list[str]]
HEADER = ["Work", "Peer", "tdufe", "Peer's time", "Times faster", "tdufe's MB", "Peer's MB"]


def seconds(job: Job) -> float:
    """Return the best of at least three calls, or of as many as fit in half a second."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.5:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def megabytes(job: Job) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(work: str, ours: Job, rivals: dict[str, Job]) -> list[str]:
    times = {name: seconds(job) for name, job in rivals.items()}
    peer = min(times, key=lambda name: times[name])
    our_time = seconds(ours)
    return [
        work,
        peer,
        f"{1e3 * our_time:,.1f} ms",
        f"{1e3 * times[peer]:,.1f} ms",
        f"**{times[peer] / our_time:,.{1 if times[peer] > our_time else 2}f}**",
        *(f"{megabytes(job):,.1f}" for job in (ours, rivals[peer])),
    ]


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=shape)


def hosvd_rows(folder: Path) -> Rows:
    def against_tensorly(work: str, x: Any) -> list[str]:
        rank = (min(10, x[0].size), *x.shape[1:])
        rival: Job = partial(peers.tensorly_hosvd, np.asarray(x), rank)
        return row(work, partial(tdufe.hosvd, x, rank), {"tensorly": rival})

    shapes = [(20_000, 6, 6), (450_000, 6, 6), (20_000, 4, 2), (20_000, 20, 10), (60_000, 5, 4, 3)]
    for shape in [*shapes, (1000, 6, 6), (200, 30, 30)]:
        yield against_tensorly(" × ".join(f"{size:,}" for size in shape), noise(*shape))
    x = noise(100_000, 6, 6)
    np.save(folder / "x.npy", x)
    forms = {
        "float32": x.astype(np.float32),
        "integers": (100 * x).astype(np.int32),
        "Fortran order": np.asfortranarray(x),
        "memory-mapped": np.load(folder / "x.npy", mmap_mode="r"),
        "DataArray": xr.DataArray(x),
        "centred": x - x.mean(axis=(1, 2), keepdims=True),
        "a baseline of 10⁶": x + 1e6,
    }
    for name, form in forms.items():
        yield against_tensorly(f"100,000 × 6 × 6, {name}", form)
    rival = partial(peers.numpy_hosvd, x, (10, 6, 6))
    yield row("100,000 × 6 × 6", partial(tdufe.hosvd, x, (10, 6, 6)), {"NumPy SVDs": rival})
    x = noise(450_000, 6, 6)
    flat = x.reshape(len(x), -1)
    yield row(
        "450,000 × 6 × 6", partial(tdufe.hosvd, x, (10, 6, 6)), {"one XᵀX": lambda: flat.T @ flat}
    )


def test_rows(folder: Path) -> Rows:
    x = tdufe.simulate(20_000, seed=0).x

    def regression() -> np.ndarray:
        return tdufe.categorical_regression(x, "four_cell").selected

    work = "`categorical_regression`, 20,000 × 6 × 6"
    yield row(work, regression, {"`f_oneway` and BH": partial(peers.f_oneway_selection, x)})
    yield row(work, regression, {"statsmodels": partial(peers.statsmodels_selection, x)})
    yield row(
        "`select`, article, 20,000 × 6 × 6",
        lambda: tdufe.select(x, "article").selected,
        {"tensorly and SciPy": partial(peers.article_selection, x)},
    )
    methods = ["article", "additive", "two_group"]
    for name, runs in {
        "article_runs()": tdufe.article_runs,
        "simulate_runs(100)": partial(tdufe.simulate_runs, 100),
    }.items():
        yield row(
            f"`compare({name}, …)`, three methods",
            partial(lambda make: tdufe.compare(make(), methods), runs),
            {"a loop over tensorly and an F test": peers.hundred_runs},
        )
    growing: list[tuple[str, Callable, int]] = [
        ("`select`, calibrated", tdufe.select, 10_000),
        ("`select`, calibrated", tdufe.select, 450_000),
        ("`select`, `along=`", partial(tdufe.select, along=1), 20_000),
        ("`find_patterns`", tdufe.find_patterns, 10_000),
        ("`find_patterns`", tdufe.find_patterns, 50_000),
    ]
    for name, function, n_features in growing:
        large, small = (
            tdufe.simulate(n, n_signal=n // 100, seed=0).x for n in (n_features, n_features // 10)
        )
        yield row(
            f"{name}, {n_features:,} × 6 × 6",
            partial(function, large),
            {"itself, on a tenth": partial(function, small)},
        )
    x = noise(2000, 5000)
    yield row(
        "`select`, `component=`, 2,000 × 5,000",
        partial(tdufe.select, x, component=0),
        {"itself, on half": partial(tdufe.select, x[:, :2500], component=0)},
    )
    yield row(
        "`select_views`, two views of 1,000 × 1,000",
        partial(tdufe.select_views, {"a": x[:1000, :1000], "b": x[1000:, :1000]}),
        {
            "itself, on half": partial(
                tdufe.select_views, {"a": x[:1000, :500], "b": x[1000:, :500]}
            )
        },
    )


def file_rows(folder: Path) -> Rows:
    names = [f"s{n}" for n in range(200)]
    sheet = pd.DataFrame({"sample": names, "group": ["a", "b"] * 100})
    counts = pd.DataFrame(np.random.default_rng(0).poisson(200, (60_000, 200)), columns=names)
    counts = counts.rename(index="g{}".format)
    for kind, values, name, footer in [
        ("integers", counts, "a.csv", ""),
        ("decimals", (counts / 7).round(4), "b.csv", ""),
        ("gzipped", counts, "c.csv.gz", ""),
        ("a comment below", counts, "d.csv", "# the end\n"),
    ]:
        values.to_csv(folder / name)
        with open(folder / name, "a") as file:
            file.write(footer)
        yield row(
            f"`read_tensor`, 60,000 × 200, {kind}",
            partial(tdufe.read_tensor, folder / name, sheet, "group"),
            {"`read_csv`": partial(pd.read_csv, folder / name)},
        )
    frame = tdufe.select(tdufe.log_cpm(tdufe.datasets.airway()), along="treatment").to_frame()
    yield row(
        f"`save_table`, {len(frame):,} rows as xlsx",
        partial(tdufe.save_table, frame, folder / "a.xlsx", overwrite=True),
        {"`to_excel`": partial(frame.to_excel, folder / "b.xlsx")},
    )


def slider_rows(folder: Path) -> Rows:
    for make in (value for value in vars(explore).values() if isfunction(value)):
        times = []
        for slider in make().sliders.values():
            for value in slider.options:
                start = time.perf_counter()
                slider.value = value
                times.append(time.perf_counter() - start)
        yield [make.__name__, f"{1e3 * np.median(times):.0f} ms", f"{1e3 * max(times):.0f} ms"]


def lesson_rows(folder: Path) -> Rows:
    total = 0.0
    for lesson in sorted((ROOT / "notebooks").glob("*.ipynb")):
        copy = folder / lesson.name
        copy.write_bytes(lesson.read_bytes())
        start, peak = time.perf_counter(), 0
        runner = psutil.Popen(
            [sys.executable, ROOT / "tools" / "refresh_lessons.py", copy],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        if hasattr(runner, "cpu_affinity"):
            runner.cpu_affinity(runner.cpu_affinity()[:1])
        while runner.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max([peak, *(kernel.memory_info().rss for kernel in runner.children())])
            time.sleep(0.01)
        if runner.returncode:
            raise SystemExit(f"{lesson.name} failed.")
        total += (elapsed := time.perf_counter() - start)
        yield [lesson.stem, f"{elapsed:.1f} s", f"{peak / 1e6:.0f}"]
    yield ["all", f"{total:.0f} s", ""]


SECTIONS = {
    "hosvd": (HEADER, hosvd_rows),
    "tests": (HEADER, test_rows),
    "files": (HEADER, file_rows),
    "sliders": (["Explorer", "Median redraw", "Slowest redraw"], slider_rows),
    "lessons": (["Lesson", "Time", "Kernel's peak MB"], lesson_rows),
}

if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    for section in sys.argv[1:] or SECTIONS:
        header, make_rows = SECTIONS[section]
        with TemporaryDirectory() as scratch:
            store("speed.md", section, table(header, make_rows(Path(scratch))))
    store("speed.md", "versions", f"Measured with {versions()}, on {os.cpu_count()} cores.")
