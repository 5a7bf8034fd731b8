"""Writes a script without losing anyone's work."""

import hashlib
from pathlib import Path

from maeit.case import Case, load_case
from maeit.errors import InputError
from maeit.export.maestro import maestro
from maeit.export.plan import Notes, plan
from maeit.export.python import airtest, appium
from maeit.files import AnyPath, atomic, check_writable, os_errors

FORMATS = {"appium": appium, "maestro": maestro, "airtest": airtest}
_MARK = "# Written by maeit export, which replaces this file only while it is unedited. Fingerprint "
_MAX_BYTES = 64_000_000  # no script that maeit writes is larger


def export_case(case_path: AnyPath, to: str, output: AnyPath, app: str | None = None, force: bool = False) -> Notes:
    """Writes the case as an `appium` or `maestro` file, or an `airtest` folder. The script launches `app` first."""
    if to not in FORMATS:
        raise InputError(f"Cannot export to {to}: the formats are {', '.join(FORMATS)}.")
    case, case_path, output = load_case(case_path), Path(case_path), Path(output)
    if not case.steps:
        raise InputError(f"{case_path} has no steps, and a script without any would always pass.")
    script = FORMATS[to](case, plan(case, app), case_path.name.removesuffix(".json"))
    path = output / f"{output.resolve().name.removesuffix('.air')}.py" if to == "airtest" else output
    contents = {path.with_name(name): data for name, data in script.pictures.items()}
    contents[path] = f"{_MARK}{_fingerprint(script.text)}\n{script.text}".encode()
    _check_apart(case, case_path, [output, *contents])
    if to == "airtest" and not output.is_dir():
        with os_errors("create the folder", output):
            output.mkdir()
    for file, data in contents.items():
        check_writable(file)
        if not force:
            _check_replaceable(file, data)
    for file, data in contents.items():
        with atomic(file) as draft:
            draft.write_bytes(data)
    return script.notes


def _check_apart(case: Case, case_path: Path, paths: list[Path]) -> None:
    folder = case.pictures.folder
    for path in paths:
        with os_errors("write", path):
            if path.exists() and path.samefile(case_path):
                raise InputError(f"{path} is the case itself: choose another name.")
            if folder and path.resolve().is_relative_to(folder.resolve()):
                raise InputError(f"{path} is among the case's pictures: choose another place.")


def _check_replaceable(path: Path, new: bytes) -> None:
    with os_errors("read", path):
        if not path.exists():
            return
        with path.open("rb") as file:
            old = file.read(_MAX_BYTES)
    first, _, rest = old.decode("utf-8-sig", "replace").replace("\r\n", "\n").partition("\n")
    if old not in (b"", new) and first != _MARK + _fingerprint(rest):
        state = "has been edited" if first.startswith(_MARK) else "exists, and maeit did not write it"
        raise InputError(f"{path} {state}. Choose another name, or use --force to replace it.")


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
