"""Read tables and sample sheets, and save results."""

from tdufe.io.saving import save_table
from tdufe.io.tensor import read_tensor

__all__ = ["read_tensor", "save_table"]
