"""Find every pattern: the broad ones first, then narrow ones in what is left, one at a time."""

import numpy as np

from tdufe._progress import progress
from tdufe.calibrated.broad import broad_patterns
from tdufe.calibrated.crossfit import cross_fit, deal_folds
from tdufe.calibrated.refit import Found, refitted
from tdufe.calibrated.search import searchable, strongest_patterns
from tdufe.calibrated.standardise import standardised
from tdufe.method.article import benjamini_hochberg
from tdufe.method.patterns import basis_of

_MOST_BROAD, _MOST_PATTERNS = 25, 50
# How often each search may find something in pure noise. The broad patterns add 1%.
_FIRST_LEVEL, _SECOND_LEVEL = 0.03, 0.008


def every_pattern(rows: np.ndarray, shape: tuple[int, ...]) -> list[Found]:
    """Return the patterns of the centred `rows`, whose samples form a tensor of `shape`."""
    # Each pattern costs the others' tests a degree of freedom.
    room = min(rows.shape)
    most = min(room // 2, room // 3 + 2, _MOST_PATTERNS)
    broad = broad_patterns(rows, min(room // 4, _MOST_BROAD))
    found = _all_refitted(rows, [Found(each, each, is_broad=True) for each in broad], shape)

    # Outer products first, since that search is the more sensitive; then patterns of any shape.
    searches = [(shape, _FIRST_LEVEL)] + [(rows.shape[1:], _SECOND_LEVEL)] * (len(shape) > 1)
    for _ in progress(range(most - len(found) + len(searches)), "search"):
        if not searches or len(found) == most:
            break
        known = basis_of_found(rows, found)
        if (new := _narrow_pattern(rows, known, *searches[0])) is not None:
            found.append(refitted(rows, new, known, shape))
        # The search prefers real products, so once it returns something else there are no more.
        if new is None or (new.used_axes and not found[-1].is_product):
            searches.pop(0)
    return _all_refitted(rows, found, shape)


def basis_of_found(rows: np.ndarray, found: list[Found], but: int | None = None) -> np.ndarray:
    patterns = [each.pattern for index, each in enumerate(found) if index != but]
    return basis_of(np.reshape(patterns, (-1, rows.shape[1])))


def _narrow_pattern(
    rows: np.ndarray, known: np.ndarray, shape: tuple[int, ...], level: float
) -> Found | None:
    """Run the search of `select` on what the `known` patterns leave; None if nothing passes."""
    z, is_tensor = standardised(rows, known), len(shape) > 1
    folds = deal_folds(z, 10 if is_tensor else 5)
    # Single precision is enough to find a pattern, which is then fitted again.
    tensor = searchable(z, shape, known).astype(np.float32)
    fit = cross_fit(z, folds, strongest_patterns(tensor, folds, known, strict=is_tensor), known)
    if benjamini_hochberg(fit.pvalues).min() >= level:
        return None
    pattern = fit.patterns[fit.commonest()]
    return Found(pattern, pattern, used_axes=is_tensor)


def _all_refitted(rows: np.ndarray, found: list[Found], shape: tuple[int, ...]) -> list[Found]:
    """Fit each pattern again, given the others: an early one had absorbed part of the later."""
    found = list(found)
    for index in progress([*range(len(found))] * 2, "fit"):
        found[index] = refitted(rows, found[index], basis_of_found(rows, found, index), shape)
    return found
