"""The local page on which a person checks and corrects cases."""

from maeit.review.editor import Editor
from maeit.review.library import Library
from maeit.review.server import ReviewServer

__all__ = ["Editor", "Library", "ReviewServer"]
