"""Answer keys for lesson 00."""

from tdufe.course.marking import Keys, Value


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


KEYS: Keys = {
    "0.1": count_samples,
}
