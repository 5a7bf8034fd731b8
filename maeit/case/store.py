"""Loads and saves case files, and keeps a person's edits from being overwritten."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from maeit.case.jsonfile import read_object, readable, validate
from maeit.case.model import FORMAT_VERSION, Case
from maeit.case.pictures import Pictures
from maeit.errors import InputError
from maeit.files import AnyPath, atomic, check_writable, os_errors

_LONGEST_STEM = 240  # bytes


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
    case = validate(Case, _content(data), path)
    return case.with_pictures(Pictures(_beside(path, case.pictures_folder))) if case.pictures_folder else case


def save_case(case: Case, path: AnyPath, force: bool = False, *, edited: bool = False) -> None:
    """Write the case and its pictures atomically. Pass `edited` for a person's work, to keep it protected."""
    check_replaceable(path, force)
    checked = parse_case(case.model_dump(mode="json", warnings=False), path)  # model_copy(update=...) checks nothing
    names, replaced = checked.picture_names, _stored(path)
    folder = _beside(path, _own_folder(Path(path).name))
    if replaced and replaced.pictures.folder and replaced.pictures.folder == case.pictures.folder:
        folder = replaced.pictures.folder  # a renamed case keeps its folder
    data = checked.model_copy(update={"pictures_folder": folder.name if names else None}).model_dump(mode="json")
    with os_errors("write", folder):
        case.pictures.write(names, folder)
    if not edited:
        data["fingerprint"] = _fingerprint(data)
    with atomic(path) as draft:
        draft.write_text(readable(data) + "\n", "utf-8", newline="\n")
    if replaced:
        _prune(replaced, kept=names if replaced.pictures.folder == folder else set())


def _own_folder(name: str) -> str:
    """A file's name can hold bytes that are no text, and leave no room for a longer ending."""
    stem = name.removesuffix(".json").encode(errors="replace").replace(b"?", b"_")
    return f"{stem[:_LONGEST_STEM].decode(errors='ignore')}.pictures"


def _beside(path: AnyPath, name: str) -> Path:
    folder = Path(path).resolve().parent
    if (folder / name).parent != folder:  # on Windows, a name can hold a drive or a backslash
        raise InputError(f"{path}: pictures_folder must be the name of a folder beside the case")
    return folder / name


def _stored(path: AnyPath) -> Case | None:
    try:
        return load_case(path)
    except InputError:
        return None


def _prune(replaced: Case, kept: set[str]) -> None:
    """Deletes the pictures that a case no longer uses, unless a copy of that case beside it does."""
    folder, stale = replaced.pictures.folder, replaced.picture_names - kept
    if folder is None or not stale:
        return
    with suppress(OSError):  # the case is safely stored, and a picture too many harms nothing
        names = {path.name for path in folder.parent.iterdir()}
        names.discard(folder.name)
        homeless = (name for name in names if ".json" in name and _own_folder(name) not in names)
        for other in filter(Path.is_file, (folder.parent / name for name in homeless)):
            content = other.read_bytes()
            stale = {name for name in stale if name.encode() not in content}
        for name in stale:
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()  # only if it is empty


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
