"""Keeps a run's reports from replacing anything but an earlier run's."""

from pathlib import Path

from maeit.errors import InputError
from maeit.files import check_writable, os_errors

_FILMS = (".mp4", ".jpg", ".jpeg", ".png", ".webp")


def check_outputs(report: Path, junit: Path | None, film: Path | None) -> None:
    """Raises now what would otherwise be found only after the run."""
    paths = [path for path in (report, junit, film) if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("--report, --junit and --film must be different files.")
    if film and film.suffix.lower() not in _FILMS:
        raise InputError(f"--film {film}: the name must end in {', '.join(_FILMS)}.")
    if film and film.exists() and "rehearsal" not in film.name:
        raise InputError(f'{film} exists. Only a film with "rehearsal" in its name is replaced: choose another name.')
    for path in paths:
        check_writable(path)
    for file, mark in ((report, b"<title>maeit replay<"), (junit, b"<testsuite")):
        if file and file.exists():
            with os_errors("read", file), file.open("rb") as stream:
                if (start := stream.read(1024)) and mark not in start:
                    raise InputError(f"{file} exists and is not a report. Choose another name.")
