"""Writes a case as a script for another tool."""

from maeit.export.plan import Notes
from maeit.export.writing import export_case

__all__ = ["Notes", "export_case"]
