"""Simulate one student's study: read counts with a signal, a hidden batch and a swapped pair."""

import hmac
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

N_GENES = 4000
_N_ON_Y = 8
_N_TEAMS, _TEAM_SIZE = 6, 40


@dataclass(frozen=True)
class Study:
    counts: pd.DataFrame
    sheet: pd.DataFrame
    key: dict[str, Any]

    def files(self) -> dict[str, bytes]:
        """What the student gets, by file name."""
        return {
            "counts.tsv": self.counts.to_csv(sep="\t", lineterminator="\n").encode(),
            "samples.csv": self.sheet.to_csv(lineterminator="\n").encode(),
        }


def simulate_study(student: str, secret: bytes) -> Study:
    # NumPy promises never to change RandomState's stream. It makes no such promise for Generator.
    seed = np.frombuffer(hmac.digest(secret, student.encode(), "sha256"), dtype="<u4")
    rng = np.random.RandomState(seed)
    people = _people(rng)
    genes = np.array([f"G{number:04d}" for number in range(1, N_GENES + 1)])
    shuffled = rng.permutation(N_GENES)
    on_y, responding = shuffled[:_N_ON_Y], shuffled[-rng.randint(120, 201) :]

    effects = np.zeros(N_GENES)
    effects[responding] = rng.choice([-1, 1], len(responding)) * rng.uniform(
        0.5, 1.8, len(responding)
    )
    chromosomes = rng.choice([*map(str, range(1, 23)), "X"], N_GENES)
    chromosomes[on_y] = "Y"
    reads = _sequence(rng, _activity(rng, people, effects, on_y))
    counts = pd.DataFrame(reads, pd.Index(genes, name="gene"), people.index)
    counts.insert(0, "chromosome", chromosomes)

    # The two differ in sex too, so that genes which the question does not touch can prove the swap.
    patient = rng.choice(people.index[people["group"] == "patient"].to_numpy())
    is_unlike = (people["group"] == "healthy") & (people["sex"] != people["sex"][patient])
    pair = sorted([patient, rng.choice(people.index[is_unlike].to_numpy())])
    sheet = people.drop(columns="late")
    sheet.loc[pair] = sheet.loc[pair[::-1]].set_axis(pair)

    key = {
        "student": student,
        "swapped": pair,
        "batches": [people.index[people["late"] == late].tolist() for late in (False, True)],
        "effects": {str(genes[i]): round(float(effects[i]), 2) for i in np.sort(responding)},
    }
    return Study(counts, sheet, key)


def _people(rng: np.random.RandomState) -> pd.DataFrame:
    """The true sheet. Most patients were recruited late, so the batch is partly confounded."""
    groups = []
    for group, n, share_late in [
        ("healthy", rng.randint(17, 22), 0.2),
        ("patient", rng.randint(11, 16), 0.8),
    ]:
        columns = {
            "group": group,
            "sex": rng.permutation(np.resize(["female", "male"], n)),
            "age": rng.randint(25, 71, n),
            "late": np.arange(n) < round(share_late * n),
        }
        groups.append(pd.DataFrame(columns))
    people = pd.concat(groups)
    names = pd.Index([f"S{number:02d}" for number in range(1, len(people) + 1)], name="sample")
    return people.iloc[rng.permutation(len(people))].set_axis(names)


def _activity(
    rng: np.random.RandomState, people: pd.DataFrame, effects: np.ndarray, on_y: np.ndarray
) -> np.ndarray:
    """Log2 of the reads to expect at the average depth, for each gene and sample."""
    n = len(people)
    baseline, spread = rng.normal(6, 2.2, N_GENES), rng.lognormal(np.log(0.35), 0.35, N_GENES)
    logs = baseline[:, None] + spread[:, None] * rng.standard_t(8, (N_GENES, n))

    severity = (people["group"] == "patient").to_numpy() * rng.uniform(0.7, 1.3, n)
    logs += np.outer(effects, severity)
    feels_batch = rng.random_sample(N_GENES) < 0.35
    logs += np.outer(feels_batch * rng.normal(0, 0.9, N_GENES), people["late"])
    for team in rng.permutation(N_GENES)[: _N_TEAMS * _TEAM_SIZE].reshape(_N_TEAMS, -1):
        logs[team] += np.outer(rng.uniform(0.3, 0.8, _TEAM_SIZE), rng.normal(size=n))

    # A woman's sample has a few reads on Y as well, which were mapped to the wrong place.
    is_male = (people["sex"] == "male").to_numpy()
    logs[on_y] = rng.normal(np.where(is_male, 7.5, 0.5), 0.5, (len(on_y), n))
    return logs


def _sequence(rng: np.random.RandomState, logs: np.ndarray) -> np.ndarray:
    depths = rng.lognormal(0, 0.3, logs.shape[1])
    return rng.poisson(2**logs * depths)
