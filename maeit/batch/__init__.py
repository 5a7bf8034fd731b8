"""Extracts every recording in a folder tree or an archive."""

from maeit.batch.run import extract_all
from maeit.batch.summary import Outcome

__all__ = ["Outcome", "extract_all"]
