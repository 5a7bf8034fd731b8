"""Reading and writing files so that a failure names its cause and harms nothing."""

import hashlib
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from maeit.errors import InputError

AnyPath: TypeAlias = str | os.PathLike[str]
BATCH_JOURNAL = ".maeit-batch.jsonl"
"""The file that marks a folder as a batch's."""


@contextmanager
def os_errors(verb: str, path: AnyPath) -> Iterator[None]:
    """Turn an OSError into "Cannot <verb> <path>: <cause>"."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {verb} {path}: {error.strerror or error}.") from error


def check_readable(path: AnyPath) -> None:
    """Raise InputError unless `path` is an ordinary file with something in it."""
    with os_errors("read", path):
        status = Path(path).stat()
    _check_ordinary(status.st_mode, "read", path)
    if not status.st_size:
        raise InputError(f"Cannot read {path}: the file is empty.")


def check_writable(path: AnyPath) -> None:
    """Raise now the InputError that `atomic(path)` would raise after the work is done."""
    with _draft(path):
        pass


def digest(paths: Iterable[Path]) -> str:
    """A short hash of the files' contents."""
    total = hashlib.sha256()
    for path in paths:
        with os_errors("read", path), path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:12]


@contextmanager
def atomic(path: AnyPath) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which replaces `path` only if the block succeeds."""
    with _draft(path) as (draft, target):
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def _draft(path: AnyPath) -> Iterator[tuple[Path, Path]]:
    """A new empty file beside the file that `path` leads to, and that file."""
    with os_errors("write", path):
        target = Path(os.path.realpath(path))
        if target.exists():
            _check_ordinary(target.stat().st_mode, "write", path)
            if not os.access(target, os.W_OK):
                raise InputError(f"Cannot write {path}: it is read-only.")
        elif not target.parent.exists():
            raise InputError(f"Cannot write {path}: the folder {target.parent} does not exist.")
        draft = target.with_name(f".maeit-{secrets.token_hex(6)}{Path(path).suffix}")
        draft.touch(exist_ok=False)  # tempfile would make it private to its owner
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)


def _check_ordinary(mode: int, verb: str, path: AnyPath) -> None:
    if not stat.S_ISREG(mode):
        raise InputError(f"Cannot {verb} {path}: it is {'a folder' if stat.S_ISDIR(mode) else 'a device or a pipe'}.")
