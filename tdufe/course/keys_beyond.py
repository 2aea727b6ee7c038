"""Answer keys for lessons 07–10. Each is computed when its exercise is checked."""

from collections.abc import Callable

import numpy as np

import tdufe
from tdufe.course.keys_article import noise
from tdufe.course.marking import Choice, Function, Value
from tdufe.method.patterns import centred, unit_length


def changing_n() -> Choice:
    return Choice(
        "c",
        {
            "a": "That is how regression behaves. Recall what the ten did to the SD in lesson 04.",
            "b": "More null features do shrink the SD, but they also add noise to the HOSVD.",
            "c": "It fails at both ends, and for two different reasons.",
        },
    )


def largest_z() -> Function:
    return Function(
        lambda share: np.sqrt((1 - share) / share),
        [(0.01,), (0.1,), (0.3,)],
        "However strong the signal, true features that make up 10% cannot average more than z = 3.",
        {
            "That is z². Take its square root.": lambda share: (1 - share) / share,
            "Subtract the mean before dividing.": lambda share: 1 / np.sqrt(share * (1 - share)),
            "The variance is share × (1 − share), not share.": lambda share: share**-0.5,
        },
    )


def critical_mu() -> Value:
    threshold = (20_000 * 36) ** 0.25
    return Value(
        threshold / np.sqrt(10 * 9),
        "So μ = 2 is hopeless at this N, and μ = 4 is past the threshold.",
        {
            "That is the threshold for θ. Divide by √(9 N₁) to get μ.": threshold,
            "The signal's size is μ √(9 N₁): take the square root of 90.": threshold / 90,
            "That is for N = 1,000.": (1000 * 36) ** 0.25 / np.sqrt(90),
        },
        tolerance=0.1,
    )


def unequal_noise() -> Choice:
    return Choice(
        "c",
        {
            "a": "The test has one SD for all features. What will it make of a noisy one?",
            "b": "It would be kinder if it only found less. A noisy feature has large loadings.",
            "c": "And nothing in the list itself would warn you.",
        },
    )


def standardise() -> Function:
    return Function(
        lambda table: unit_length(centred(table)),
        [(8 + noise(5, 4),), (noise(3, 12) * [[1], [10], [100]],)],
        "Now neither a feature's level nor its noise can make it stand out.",
        {
            "This works on columns. Each feature is a row: use axis=1.": lambda t: (
                unit_length(centred(t.T)).T
            ),
            "Subtract each row's mean first.": unit_length,
            "These rows have SD 1. Divide by the length, np.linalg.norm.": lambda t: (
                centred(t) / t.std(axis=1, keepdims=True)
            ),
            "These rows have an SD of 1. Divide by the length, np.linalg.norm.": lambda t: (
                centred(t) / t.std(axis=1, ddof=1, keepdims=True)
            ),
            "Take the length after centring, not before.": lambda t: (
                centred(t) / np.linalg.norm(t, axis=1, keepdims=True)
            ),
            "The rows are centred. Now divide each by its length.": centred,
        },
    )


def permutation_pvalue() -> Function:
    null = np.array([0.1, -2.5, 1.0, -0.4, 2.0, 0.7, -1.0])
    return Function(
        lambda score, null: (1 + np.sum(np.abs(null) >= abs(score))) / (1 + len(null)),
        [(1.5, null), (-1.0, null), (9.0, null), (0.3, noise(50))],
        "It assumes nothing about the shape of the noise.",
        {
            "Add 1 above and below: no P-value may be 0.": lambda s, n: np.mean(
                np.abs(n) >= abs(s)
            ),
            "A tie counts as extreme: use >=.": lambda s, n: (
                (1 + np.sum(np.abs(n) > abs(s))) / (1 + len(n))
            ),
            "The score needs its absolute value too.": lambda s, n: (
                (1 + np.sum(np.abs(n) >= s)) / (1 + len(n))
            ),
            "Compare absolute values.": lambda s, n: (1 + np.sum(n >= s)) / (1 + len(n)),
        },
    )


def batch_effect() -> Choice:
    return Choice(
        "b",
        {
            "a": "Ten strong features weigh less than a thousand weak ones. Add up their squares.",
            "b": "The batch is the strongest pattern, and many features really do follow it.",
            "c": "There is structure in this data, and the test is built to find it.",
        },
    )


def counts_per_million() -> Function:
    def cases() -> list[tuple]:
        rng = np.random.default_rng(0)
        return [(rng.poisson(50, shape),) for shape in ((6, 3), (5, 4, 2))]

    return Function(
        lambda counts: 1e6 * counts / counts.sum(axis=0),
        cases(),
        "Every sample now adds up to a million.",
        {
            "This divides by the grand total. Sum over axis 0 only.": lambda c: 1e6 * c / c.sum(),
            "These are shares. Multiply by a million.": lambda c: c / c.sum(axis=0),
            "This sums over samples. A sample's depth is its sum over genes, axis 0.": lambda c: (
                1e6 * c / c.sum(axis=1, keepdims=True)
            ),
        },
    )


def treatment_partner() -> Value:
    core = np.abs(tdufe.hosvd(tdufe.log_cpm(tdufe.datasets.airway())).core)
    return Value(
        core[:, 0, 1].argmax(),
        "That feature vector ranks the genes by their response to the drug.",
        {
            "That is the baseline's partner. Treatment vector 1 is the contrast.": 0,
            "That belongs to a contrast of cell lines. The order is (feature, cell_line, "
            "treatment).": core[:, 1, 0].argmax(),
        },
    )


def shuffled_genes() -> Choice:
    return Choice(
        "b",
        {
            "a": "Shuffling keeps each gene's spread. Recall unequal noise in lesson 07.",
            "b": "The article's test picks genes that vary a lot, and they still do.",
            "c": "The calibrated test compares with permutations, and this data is one of those.",
        },
    )


def gram_matrix() -> Function:
    return Function(
        lambda view: view.T @ view / np.sum(view**2),
        [(noise(7, 4),), (100 * noise(3, 5),)],
        "Its size depends on the samples only, so any two views can be stacked.",
        {
            "That is features × features. Put the transpose first.": lambda v: (
                v @ v.T / np.sum(v**2)
            ),
            "Divide by the trace.": lambda v: v.T @ v,
        },
    )


def explained_share() -> Function:
    def share(vector: np.ndarray, groups: np.ndarray) -> float:
        return np.var([vector[groups == group].mean() for group in groups]) / vector.var()

    return Function(
        share,
        [(noise(8), np.array(list("aabbaabb"))), (3 + noise(9), np.array(list("xxxxyyzzz")))],
        "This is the R² of a regression on the groups.",
        {
            "That is the share left within the groups.": lambda v, g: 1 - share(v, g),
            "Use one kind of variance: pandas divides by n − 1, NumPy by n.": lambda v, g: (
                share(v, g) * len(v) / (len(v) - 1)
            ),
            "That is a ratio of SDs. Use variances.": lambda v, g: share(v, g) ** 0.5,
            "Larger groups must weigh more: give every sample its group's mean.": lambda v, g: (
                np.var([v[g == group].mean() for group in np.unique(g)]) / v.var()
            ),
        },
    )


def lipid_ceiling() -> Value:
    return Value(
        (21 - 1) / np.sqrt(21),
        "And only if the other twenty are all equal. Two outliers would get less still.",
        {"Nearly: the article's SD divides by n − 1.": np.sqrt(20)},
        tolerance=0.04,
    )


KEYS: dict[str, Callable[[], Choice | Function | Value]] = {
    "7.1": changing_n,
    "7.2": largest_z,
    "7.3": critical_mu,
    "7.4": unequal_noise,
    "8.1": standardise,
    "8.2": permutation_pvalue,
    "8.3": batch_effect,
    "9.1": counts_per_million,
    "9.2": treatment_partner,
    "9.3": shuffled_genes,
    "10.1": gram_matrix,
    "10.2": explained_share,
    "10.3": lipid_ceiling,
}
