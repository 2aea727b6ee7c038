"""Unsupervised feature extraction by tensor decomposition."""

from importlib import import_module
from types import ModuleType

from tdufe.comparison import Comparison, compare
from tdufe.data.article_data import article_data, article_runs
from tdufe.data.normalisation import log_cpm, log_intensities
from tdufe.data.simulation import Simulation, simulate, simulate_runs
from tdufe.decomposition import Decomposition, hosvd
from tdufe.discovery import Patterns, find_patterns
from tdufe.io import read_tensor, save_table
from tdufe.regression import categorical_regression
from tdufe.results import Selection, benjamini_hochberg
from tdufe.selection import select
from tdufe.views import select_views, view_components

__all__ = [
    "Comparison",
    "Decomposition",
    "Patterns",
    "Selection",
    "Simulation",
    "article_data",
    "article_runs",
    "benjamini_hochberg",
    "categorical_regression",
    "compare",
    "find_patterns",
    "hosvd",
    "log_cpm",
    "log_intensities",
    "read_tensor",
    "save_table",
    "select",
    "select_views",
    "simulate",
    "simulate_runs",
    "view_components",
]


def __getattr__(name: str) -> ModuleType:
    # Matplotlib takes long to import, so the plots load on first use.
    if name in ("plot", "datasets"):
        return import_module(f"tdufe.{name}")
    raise AttributeError(f"module 'tdufe' has no attribute {name!r}")
