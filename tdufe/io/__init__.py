"""Read tables and sample sheets, and save results."""

from tdufe.io.reading import read_tensor
from tdufe.io.saving import save_table

__all__ = ["read_tensor", "save_table"]
