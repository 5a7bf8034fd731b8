"""Turns a video of a hand using a touch screen into a test case."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from maeit.case import Case, load_case, save_case
    from maeit.errors import InputError
    from maeit.pipeline import extract

__all__ = ["Case", "InputError", "extract", "load_case", "save_case"]
_HOMES = {"extract": "pipeline", "InputError": "errors"}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `maeit --help` and the light subpackages start at once."""
    if name not in __all__:
        raise AttributeError(f"module 'maeit' has no attribute {name!r}")
    return getattr(import_module(f"maeit.{_HOMES.get(name, 'case')}"), name)
