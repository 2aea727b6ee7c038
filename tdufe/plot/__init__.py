"""Plots. Each draws on `ax=`, or on a new figure, and returns the axes."""

from tdufe.plot.components import core, core_slice, feature_vector, sample_vector
from tdufe.plot.outcomes import comparison, confusion
from tdufe.plot.overview import patterns
from tdufe.plot.pvalues import bh_line, pvalue_histogram, qq, sd_scan
from tdufe.plot.samples import heatmap, pattern

__all__ = [
    "bh_line",
    "comparison",
    "confusion",
    "core",
    "core_slice",
    "feature_vector",
    "heatmap",
    "pattern",
    "patterns",
    "pvalue_histogram",
    "qq",
    "sample_vector",
    "sd_scan",
]
