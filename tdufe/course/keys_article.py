"""Answer keys for lessons 00–06. Each is computed when its exercise is checked."""

from collections.abc import Callable

import numpy as np
import tensorly as tl
from scipy.special import ndtr

import tdufe
from tdufe.course.marking import Choice, Function, Value
from tdufe.method.article import article_pvalues, chi2_pvalues
from tdufe.method.patterns import first_block, first_halves


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(shape).normal(size=shape)


def up_to_sign(vector: np.ndarray) -> np.ndarray:
    return vector * np.sign(vector.flat[0]) if vector.size else vector


def _article_core() -> np.ndarray:
    return tdufe.hosvd(tdufe.article_data().x, (10, 6, 6)).core


def count_samples() -> Value:
    return Value(
        6 * 6,
        "Each pair of a j level and a k level is one sample.",
        {
            "That adds the two sizes. Every j level meets every k level.": 6 + 6,
            "That is the number of features. The samples are on the other two axes.": 1000,
            "That counts every value. Each sample holds 1,000 of them.": 36_000,
        },
    )


def perfect_fit() -> Choice:
    return Choice(
        "b",
        {
            "a": "Ten weights cannot satisfy 36 equations, unless by a miracle.",
            "b": "With as many unknowns as equations, there is an exact solution.",
            "c": "That is more than it takes. Count the equations.",
            "d": "It can, meaningless though the features are. Count the equations.",
        },
    )


def block_mean() -> Value:
    x = tdufe.article_data().x
    return Value(
        x[4, :3, :3].mean(),
        "It is near μ = 2, give or take the 1/3 that a mean of nine values wanders.",
        {
            "That is feature 3. Indices start at 0, and x[4] is the one asked for.": x[
                3, :3, :3
            ].mean(),
            "That averages all 36 samples. Slice out the block first.": x[4].mean(),
            "A slice leaves out its end: the block is :3, not :2.": x[4, :2, :2].mean(),
            "x[4][:3][:3] slices j twice. Put both slices in one bracket.": x[4, :3].mean(),
        },
        tolerance=0.005,
    )


def plant() -> Function:
    def planted(x: np.ndarray, n_signal: int, mu: float) -> np.ndarray:
        return x + mu * np.multiply.outer(np.arange(len(x)) < n_signal, first_block(x.shape[1:]))

    def adding(region: Callable[[int], tuple]) -> Callable[..., np.ndarray]:
        def faulty(x: np.ndarray, n_signal: int, mu: float) -> np.ndarray:
            result = x.copy()
            result[region(n_signal)] += mu
            return result

        return faulty

    return Function(
        planted,
        [(noise(20, 6, 6), 3, 2.0), (noise(9, 4, 8), 5, -1.5), (noise(5, 2, 2), 0, 1.0)],
        "That is the article's whole model, for any size.",
        {
            "The block is fixed at 3 × 3. Take its size from noise.shape.": adding(
                lambda n: np.s_[:n, :3, :3]
            ),
            "This raises all of a feature's samples. Slice j and k too.": adding(
                lambda n: np.s_[:n, :]
            ),
            "This overwrites the block, noise and all. Add mu with +=.": lambda x, n, mu: np.where(
                planted(x, n, mu) != x, mu, x
            ),
            "Every feature got the block. Only the first n_signal should.": lambda x, n, mu: (
                planted(x, len(x), mu)
            ),
        },
        must_copy=True,
    )


def unfolded_shape() -> Value:
    return Value(
        (6, 6000),
        "A row for each j level, and everything else along the columns.",
        {
            "That is the unfolding along axis 0, the features.": (1000, 36),
            "That is its transpose. The chosen axis gives the rows.": (6000, 6),
            "The columns run over the features as well as k.": (6, 6),
        },
    )


def leading_vector() -> Function:
    def vector(x: np.ndarray, axis: int) -> np.ndarray:
        return np.linalg.svd(tl.unfold(x, axis))[0][:, 0]

    return Function(
        vector,
        [(noise(7, 4, 3), 1), (noise(5, 4, 6), 2), (noise(9, 3, 2), 0), (noise(4, 3, 2, 5), 3)],
        "Either sign is right: a singular vector and its negative are equally good.",
        {
            "That is the first row of U. The vectors are its columns.": lambda x, axis: (
                np.linalg.svd(tl.unfold(x, axis), full_matrices=False)[0][0]
            ),
            "A bare reshape scrambles the levels. Move the axis to the front first.": (
                lambda x, axis: np.linalg.svd(x.reshape(x.shape[axis], -1))[0][:, 0]
            ),
        },
        essence=up_to_sign,
    )


def kept_share() -> Value:
    share = np.sum(_article_core() ** 2) / np.sum(tdufe.article_data().x ** 2)
    return Value(
        share,
        "About a third. That is all right: we want the signal, not the noise.",
        {
            "That is a ratio of lengths. Square it to get a ratio of sums of squares.": share**0.5,
            "That is the share that is lost.": 1 - share,
            "That is a percentage. Give a share between 0 and 1.": 100 * share,
        },
        tolerance=0.005,
    )


def core_fibre() -> Value:
    core = _article_core()
    return Value(
        core[:, 1, 0],
        "Vector 1 wins here, though it does not lift out the true features.",
        {
            "This is the j axis of the core, not the feature axis.": core[0, :, 0],
            "This is the k axis of the core, not the feature axis.": core[0, 1, :],
            "That fixes j vector 0 and k vector 1. The order is (feature, j, k).": core[:, 0, 1],
            "That is j vector 0. The second one has index 1.": core[:, 0, 0],
        },
        tolerance=0.005,
        essence=np.abs,
    )


def partner() -> Function:
    cores = noise(10, 6, 6), noise(7, 4, 5), -np.abs(noise(5, 3, 3))
    return Function(
        lambda core, j, k: np.abs(core[:, j, k]).argmax(),
        [(core, j, k) for core in cores for j, k in ((0, 0), (1, 2), (2, 0))],
        "This is what select does with component=.",
        {
            "The j vector comes before the k vector.": lambda core, j, k: np.abs(
                core[:, k, j]
            ).argmax(),
            "A large negative value counts too. Take absolute values.": lambda core, j, k: core[
                :, j, k
            ].argmax(),
            "That is the largest value. Return its index, with argmax.": lambda core, j, k: np.abs(
                core[:, j, k]
            ).max(),
            "This searches the j axis of the core, not the feature axis.": lambda core, j, k: (
                np.abs(core[j, :, k]).argmax()
            ),
        },
    )


def flipped_vector() -> Choice:
    return Choice(
        "b",
        {
            "a": "The product has to stay the same, so something must cancel the minus sign.",
            "b": "The two minus signs cancel. That is why we read |G|, and not G.",
            "c": "Only terms that contain j vector 0 are affected.",
        },
    )


def loading_pvalues() -> Function:
    return Function(
        article_pvalues,
        [(noise(12),), (3 + 0.1 * noise(40),), (noise(200) ** 3,)],
        "Those few lines are the article's whole test.",
        {
            "Nearly: divide by n − 1 in the SD, with ddof=1.": lambda u: chi2_pvalues(
                (u - u.mean()) / u.std()
            ),
            "Square the z-scores before you take the χ² tail.": lambda u: chi2_pvalues(
                np.sqrt(np.maximum((u - u.mean()) / u.std(ddof=1), 0))
            ),
            "That is one of the two tails. Double it.": lambda u: article_pvalues(u) / 2,
            "Subtract the mean first.": lambda u: chi2_pvalues(u / u.std(ddof=1)),
            "That is the lower tail. Use sf, not cdf.": lambda u: 1 - article_pvalues(u),
            "That is one tail only. A large negative loading counts too.": lambda u: ndtr(
                (u.mean() - u) / u.std(ddof=1)
            ),
        },
    )


def chance_hits() -> Value:
    return Value(
        990 * 0.05,
        "About five times as many as there are true features.",
        {"That is the chance for one feature. There are 990 null features.": 0.05},
        tolerance=0.51,
    )


def bh_by_hand() -> Value:
    pvalues = np.array([0.004, 0.025, 0.028, 0.045, 0.6])
    return Value(
        np.sum(tdufe.benjamini_hochberg(pvalues) < 0.05),
        "The second is above its threshold, but is carried by the third.",
        {
            "Do not stop at the first failure. Find the last rank that passes.": 1,
            "Two pass their own thresholds, but every smaller P-value is taken too.": 2,
            "Four are below 0.05, but the threshold for rank 4 is 0.04.": 4,
        },
    )


def residual_df() -> Value:
    return Value(
        36 - 4,
        "One degree of freedom is spent on each of the four means.",
        {
            "That is the additive model. This one has one more parameter.": 36 - 3,
            "That is the first number of F(·, ·). The second is asked for.": 3,
            "The four means include the intercept. Do not count it twice.": 36 - 5,
        },
    )


def f_statistic() -> Function:
    def ratio(y: np.ndarray, fitted: np.ndarray, df_model: float, df_residual: float) -> float:
        return (np.sum((fitted - y.mean()) ** 2) / df_model) / (
            np.sum((y - fitted) ** 2) / df_residual
        )

    def case(n: int, n_parameters: int) -> tuple:
        design = np.column_stack([np.ones(n), noise(n, n_parameters - 1)])
        y = 2 + noise(n)
        return y, design @ np.linalg.lstsq(design, y)[0], n_parameters

    return Function(
        lambda y, fitted, p: ratio(y, fitted, p - 1, len(y) - p),
        [case(36, 3), case(12, 4), case(8, 2)],
        "Any linear model with an intercept is tested this way.",
        {
            "The intercept is not tested: divide by n_parameters − 1.": lambda y, f, p: ratio(
                y, f, p, len(y) - p
            ),
            "Divide each sum of squares by its degrees of freedom.": lambda y, f, p: ratio(
                y, f, 1, 1
            ),
            "The residual has n − n_parameters degrees of freedom.": lambda y, f, p: ratio(
                y, f, p - 1, len(y) - 1
            ),
        },
    )


def wrong_corner() -> Value:
    def as_split(design: np.ndarray) -> np.ndarray:
        return design.ravel() == design.flat[0] if len(np.unique(design)) == 2 else design.ravel()

    return Value(
        first_block((6, 6))[::-1, ::-1].ravel(),
        "Now pass it to categorical_regression, and count what it selects.",
        {
            "That sets the true block against the rest. Mark the opposite corner, using &.": (
                first_block((6, 6))
            ),
            "The second half begins at level 3: use >=.": np.outer(*[np.arange(6) > 3] * 2),
            "That marks the second half of j, whatever k is.": first_halves((6, 6))[0],
        },
        essence=as_split,
    )


def false_share() -> Function:
    def mask(bits: str) -> np.ndarray:
        return np.array(list(bits)) == "1"

    truth = mask("11100000")
    return Function(
        lambda selected, truth: np.sum(selected & ~truth) / max(1, selected.sum()),
        [(mask(bits), truth) for bits in ("11011100", "10000001", "11100000", "00000000")],
        "The mean of this over many runs is the false discovery rate.",
        {
            "That divides by the null features. Divide by the selected ones.": lambda s, t: (
                np.sum(s & ~t) / np.sum(~t)
            ),
            "That is the share of selections that are true.": lambda s, t: (
                np.sum(s & t) / max(1, s.sum())
            ),
            "That is their number. Divide it by the number selected.": lambda s, t: np.sum(s & ~t),
            "An empty list has no false entries: return 0 for it.": lambda s, t: (
                np.mean(~t[s]) if s.any() else np.nan
            ),
        },
    )


def runs_needed() -> Value:
    return Value(
        100 * 10**2,
        "Each further digit costs a hundred times the work.",
        {
            "The error falls with the square root of the number of runs.": 100 * 10,
            "That is the factor. Multiply it by the 100 runs that we have.": 10**2,
        },
    )


def fresh_mean() -> Choice:
    return Choice(
        "b",
        {
            "a": "Fresh data has fresh noise, and 8.03 is itself only an estimate.",
            "b": "That is 8.03 ± two standard errors. Run on, and see.",
            "c": "That is the range of single runs. Their mean is far steadier.",
        },
    )


KEYS: dict[str, Callable[[], Choice | Function | Value]] = {
    "0.1": count_samples,
    "1.1": perfect_fit,
    "1.2": plant,
    "1.3": block_mean,
    "2.1": unfolded_shape,
    "2.2": leading_vector,
    "2.3": kept_share,
    "3.1": flipped_vector,
    "3.2": core_fibre,
    "3.3": partner,
    "4.1": loading_pvalues,
    "4.2": chance_hits,
    "4.3": bh_by_hand,
    "5.1": f_statistic,
    "5.2": residual_df,
    "5.3": wrong_corner,
    "6.1": false_share,
    "6.2": runs_needed,
    "6.3": fresh_mean,
}
