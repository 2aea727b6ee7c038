"""The one allowance that the tests make for a rate of false alarms."""

import numpy as np


def is_rare(events):
    """Tell whether the events' share is at most 5%, within three standard errors."""
    return np.mean(events) <= 0.05 + 3 * (0.05 * 0.95 / len(events)) ** 0.5
