"""Unsupervised feature extraction by tensor decomposition."""

from importlib import import_module
from types import ModuleType

from tdufe.article import article_data, article_runs
from tdufe.comparison import Comparison, compare
from tdufe.counts import log_cpm
from tdufe.decomposition import Decomposition, hosvd
from tdufe.regression import categorical_regression
from tdufe.results import Selection
from tdufe.selection import select
from tdufe.significance import benjamini_hochberg
from tdufe.simulation import Simulation, simulate, simulate_runs


def __getattr__(name: str) -> ModuleType:
    # Matplotlib takes long to import, so the plots load on first use.
    if name in ("plot", "datasets"):
        return import_module(f"tdufe.{name}")
    raise AttributeError(f"module 'tdufe' has no attribute {name!r}")
