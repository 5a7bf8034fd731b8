"""Hand-editable JSON: errors that say where the mistake is, and a layout that is easy to read."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from maeit.errors import InputError
from maeit.files import AnyPath, check_readable, os_errors

MAX_BYTES = 32_000_000  # over ten thousand steps with their paths
MAX_DEPTH = 64
MAX_ERRORS_SHOWN = 5
LINE_WIDTH = 100
_ITEM_NAMES = {"steps": "step", "devices": "device", "doubts": "doubt", "screens": "screen"}
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"

Model = TypeVar("Model", bound=BaseModel)


def read_object(path: AnyPath) -> dict[str, Any]:
    """The JSON object in a UTF-8 file."""
    check_readable(path)
    try:
        with os_errors("read", path):
            if Path(path).stat().st_size > MAX_BYTES:
                raise ValueError(f"it is larger than {MAX_BYTES // 10**6} MB")
            data = json.loads(Path(path).read_text("utf-8-sig"), object_pairs_hook=_Object)
        if not isinstance(data, dict):
            raise ValueError("it must hold a JSON object, {...}")
        _check(data, ())
    except UnicodeDecodeError as error:
        raise InputError(f"Cannot read {path}: it is not UTF-8 text.") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}") from error
    except RecursionError as error:
        raise InputError(f"{path}: {_TOO_DEEP}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    return data


def validate(model: type[Model], data: dict[str, Any], path: AnyPath) -> Model:
    """`data` as a `model`. Nothing is coerced: "0.5" is no number and 1 is not true."""
    try:
        return model.model_validate_json(json.dumps(data), strict=True)
    except ValidationError as error:
        lines = []
        for mistake in error.errors()[:MAX_ERRORS_SHOWN]:
            place = [key for key in mistake["loc"] if not str(key).startswith("<")]  # "<wait>" is a union's tag
            found = mistake["input"]
            shown = "" if isinstance(found, dict | list) else f" (found {json.dumps(found, ensure_ascii=False):.60})"
            lines.append(f"{path}: {_where(place)}{mistake['msg'].removeprefix('Value error, ')}{shown}")
        if error.error_count() > len(lines):
            lines.append(f"and {error.error_count() - len(lines)} more")
        raise InputError("\n".join(lines)) from error


def readable(value: Any, indent: str = "") -> str:
    """Indented JSON, with each element of a screen, and each short list of plain values, on one line."""
    inner = indent + "  "
    if isinstance(value, dict) and value and not (value.keys() >= {"kind", "box"} and "offset" not in value):
        lines = (f"{inner}{readable(key)}: {readable(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    line = json.dumps(value, ensure_ascii=False)
    if isinstance(value, list) and value and ("{" in line or len(indent + line) > LINE_WIDTH):
        return "[\n" + ",\n".join(inner + readable(item, inner) for item in value) + f"\n{indent}]"
    return line


class _Object(dict[str, Any]):
    """Remembers its repeated keys, of which a plain dict would silently keep the last."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.repeated = [key for key, n in Counter(k for k, _ in pairs).items() if n > 1]


def _check(value: Any, place: tuple[str | int, ...]) -> None:
    if len(place) > MAX_DEPTH:
        raise ValueError(_TOO_DEEP)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{_where(place)}must be a finite number")
    if isinstance(value, _Object) and value.repeated:
        raise ValueError(f"{_where((*place, value.repeated[0]))}is given twice")
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check(item, (*place, key))


def _where(place: Sequence[str | int]) -> str:
    """("steps", 2, "points", 0) reads "step 3, points[0]: "."""
    words = []
    if len(place) > 1 and place[0] in _ITEM_NAMES and isinstance(place[1], int):
        words, place = [f"{_ITEM_NAMES[str(place[0])]} {place[1] + 1}"], place[2:]
    if place:
        words.append("".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in place).removeprefix("."))
    return ", ".join(words) + ": " if words else ""
