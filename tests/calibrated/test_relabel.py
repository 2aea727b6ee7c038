"""`along=` on real data with random labels, and on the designs that real experiments have."""

import numpy as np
import pytest
import xarray as xr
from rates import is_rare

import tdufe


def labelled(values, **sheet):
    coords = {name: ("sample", np.asarray(column)) for name, column in sheet.items()}
    return xr.DataArray(values, coords, ("feature", "sample"))


@pytest.fixture(scope="module")
def cancers():
    cohort = tdufe.datasets.bladder()
    return cohort.values[:, cohort.cancer.values == "Cancer"]


@pytest.mark.parametrize(
    "kind", [2, 3, 8, 12, "measurement", "pattern", "interaction", "component"]
)
def test_random_labels_on_real_data_give_no_list(cancers, kind):
    rng, lists = np.random.default_rng(0), []
    for draw in range(60):
        values = cancers[draw % 30 :: 30, rng.permutation(40)]
        x = labelled(values, age=rng.normal(50, 9, 40), a=np.arange(40) % 2, b=np.arange(40) % 5)
        if kind == "component":
            sel = tdufe.select(values.reshape(-1, 5, 8), component=(0, 1))
        elif kind == "pattern":
            sel = tdufe.select(x, pattern=x.age.values)
        else:
            along = {"measurement": "age", "interaction": "a:b"}.get(kind)
            sel = tdufe.select(x, along=along or (np.arange(40) % kind).astype(str))
        lists.append(sel.selected.any())
    assert is_rare(lists)


def test_many_small_groups_are_no_exception(cancers):
    rng, groups = np.random.default_rng(0), list("abcd" * 3)
    draws = (cancers[n % 60 :: 60, rng.permutation(40)[:12]] for n in range(400))
    assert is_rare([tdufe.select(x, along=groups).selected.any() for x in draws])


def test_a_signal_planted_in_real_data_is_found_as_limma_finds_it(cancers):
    rng, found = np.random.default_rng(0), []
    for draw in range(20):
        values = cancers[draw::20, rng.permutation(40)]
        values[:50, :15] += 1.5 * values[:50].std(axis=1, keepdims=True)
        x = labelled(values, group=["a"] * 15 + ["b"] * 25)
        ours, theirs = tdufe.select(x, along="group"), tdufe.categorical_regression(x, "group")
        false = ours.selected[50:].sum() / max(1, ours.selected.sum())
        found.append([ours.selected[:50].sum(), theirs.selected[:50].sum(), false])
    true, limmas, fdr = np.mean(found, axis=0)
    assert true >= 0.9 * limmas > 25
    assert fdr - 3 * np.std(found, axis=0)[2] / 20**0.5 <= 0.05


@pytest.mark.parametrize("replicates", [2, 3])
def test_a_peak_is_found_among_steady_rises(replicates):
    rng, hours = np.random.default_rng(0), np.repeat([0, 6, 24], replicates)
    values = rng.normal(0, 0.3, (3000, len(hours)))
    values[:100] += 2 * (hours == 6)
    values[100:1000] += rng.uniform(1, 6, (900, 1)) * hours / 24
    sel = tdufe.select(labelled(values, hours=hours), along="hours")
    assert sel.selected[:100].sum() >= 95
    assert sel.selected[1000:].sum() < 0.08 * sel.selected.sum()


@pytest.mark.parametrize("spread", [0, 0.3])
def test_a_small_noisy_group_invents_few_features(spread):
    counts = []
    for sim in tdufe.simulate_runs(10, n_features=4000, shape=(12,), n_signal=0, spread=spread):
        sim.x[:800, :3] *= 3
        counts.append(tdufe.select(sim.x, along=list("aaabbbbbbbbb")).selected.sum())
    assert np.mean(counts) <= 3


def test_airway_less_one_sample_keeps_its_pairs():
    x = tdufe.log_cpm(tdufe.datasets.airway())
    whole = tdufe.select(x, along="treatment").selected
    assert 6000 < whole.sum() < 6400
    fewer = x.stack(run=x.dims[1:]).drop_isel(run=1)
    selected = tdufe.select(fewer, along="treatment", adjust_for="cell_line").selected
    assert selected.sum() > 3600 and whole[selected].mean() > 0.95


def test_adjusting_removes_a_confounded_batch_and_a_measurement():
    rng = np.random.default_rng(0)
    group, batch = np.repeat([0, 1], 10), np.repeat([0, 1, 0, 1], [7, 3, 3, 7])
    age = rng.normal(50, 10, 20) + 8 * group
    values = rng.normal(size=(2000, 20)) + rng.normal(0, 2, (2000, 1)) * batch
    values += rng.normal(0, 0.1, (2000, 1)) * age
    values[:50] += 4 * group
    x = labelled(values, group=group, batch=batch, age=age)
    selected = tdufe.select(x, along="group", adjust_for=["batch", "age"]).selected
    assert selected[:50].sum() >= 48 and selected[50:].sum() < 9
