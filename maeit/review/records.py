"""Changes a frozen record."""

from collections.abc import Mapping
from typing import Any, TypeVar

from maeit.case.fields import Record

Kept = TypeVar("Kept", bound=Record)


def changed(record: Kept, fields: Mapping[str, Any] | None = None, /, **more: Any) -> Kept:
    """A validated copy, with the fields that maeit does not know."""
    return record.model_validate({**dict(record), **(fields or {}), **more})
