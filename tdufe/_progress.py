"""A progress bar that stays out of the way."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")
_PATIENCE = 2  # seconds before the bar appears


def progress(iterable: Iterable[Item], unit: str) -> Iterable[Item]:
    """Count the items as they are used, if that takes long. TQDM_DISABLE=1 silences it."""
    # Plain text, in notebooks too: a widget would be saved, and reopen as an error.
    from tqdm import tqdm

    return tqdm(iterable, unit=unit, delay=_PATIENCE, leave=False)
