"""Loads and saves case files, and keeps a person's edits from being overwritten."""

import hashlib
import json
from pathlib import Path
from typing import Any

from maeit.case.jsonfile import read_object, readable, validate
from maeit.case.model import FORMAT_VERSION, Case
from maeit.errors import InputError
from maeit.files import AnyPath, atomic, check_writable


def load_case(path: AnyPath) -> Case:
    """The case in a file. InputError names the line, or the step and field, of a mistake."""
    return parse_case(read_object(path), path)


def parse_case(data: dict[str, Any], path: AnyPath) -> Case:
    """The case in the JSON object that was read from `path`."""
    if "format_version" not in data:
        raise InputError(f"{path}: it has no format_version, so it is not a maeit case")
    version = data["format_version"]
    if isinstance(version, int | float) and version > FORMAT_VERSION:
        raise InputError(
            f"{path}: its format_version is {version}, and this maeit reads up to {FORMAT_VERSION}. Update maeit."
        )
    return validate(Case, _content(data), path)


def save_case(case: Case, path: AnyPath, force: bool = False, *, edited: bool = False) -> None:
    """Write the case atomically. Pass `edited` for a case that holds a person's work, to keep it protected."""
    check_replaceable(path, force)
    data = case.model_dump(mode="json", warnings=False)
    data = parse_case(data, path).model_dump(mode="json")  # model_copy(update=...) checks nothing
    if not edited:
        data["fingerprint"] = _fingerprint(data)
    with atomic(path) as draft:
        draft.write_text(readable(data) + "\n", "utf-8", newline="\n")


def check_replaceable(path: AnyPath, force: bool = False) -> None:
    """Raise InputError if `path` cannot be written or, without `force`, if writing would lose someone's work."""
    check_writable(path)
    if force or not Path(path).exists() or not Path(path).stat().st_size:
        return
    try:
        data = read_object(path)
    except InputError:
        data = {}
    if not _untouched(data):
        state = "has been edited" if "format_version" in data else "exists and is not a readable maeit case"
        raise InputError(f"{path} {state}. Choose another name, or use --force to replace it.")


def is_untouched(path: AnyPath) -> bool:
    """Whether the case is still as maeit wrote it."""
    return _untouched(read_object(path))


def _untouched(data: dict[str, Any]) -> bool:
    return data.get("fingerprint") == _fingerprint(data)


def _content(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key != "fingerprint"}


def _fingerprint(data: dict[str, Any]) -> str:
    """The same whatever a formatter does to spacing, key order, escapes and the spelling of numbers."""
    plain = json.loads(json.dumps(_content(data)), parse_int=float, parse_float=lambda text: float(text) + 0.0)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]
