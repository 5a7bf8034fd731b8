"""The recordings in a folder tree, a zip or a tar."""

import os
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from lzma import LZMAError
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from maeit.errors import InputError
from maeit.files import check_readable, os_errors

VIDEO_SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in [
        "3gp",
        "asf",
        "avi",
        "dv",
        "flv",
        "gif",
        "m2ts",
        "m4v",
        "mkv",
        "mov",
        "mp4",
        "mpeg",
        "mpg",
        "mts",
        "mxf",
        "ogv",
        "ts",
        "webm",
        "wmv",
    ]
)
SCRATCH = ".maeit-batch.tmp"  # a batch's own folder, where a killed one leaves the videos that it had unpacked
MAX_MEMBERS = 1_000_000
MAX_RATIO = 200  # video is compressed already, so a member that unpacks to more than this times the archive is a bomb
_ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    LZMAError,
    EOFError,
    NotImplementedError,
    RuntimeError,
)


@dataclass(frozen=True)
class Recording:
    name: str  # the path within the source, with forward slashes
    stamp: str  # changes when the file does
    fetch: Callable[[Path], Path]  # given an empty folder, returns a file with the recording; may raise InputError

    @property
    def stays_inside(self) -> bool:
        path = PureWindowsPath(self.name)
        return not path.anchor and ".." not in path.parts and "\0" not in self.name


@contextmanager
def open_source(source: Path) -> Iterator[list[Recording]]:
    """In the order in which they are cheapest to fetch."""
    if source.is_dir():
        yield sorted(_in_folder(source), key=lambda recording: recording.name)
        return
    check_readable(source)
    with _reading(source):
        is_tar, is_zip = tarfile.is_tarfile(source), zipfile.is_zipfile(source)
    if is_tar:
        with tarfile.open(source) as tar:
            yield _members(source, ((m.name, m.size, m.mtime, partial(tar.extractfile, m)) for m in tar if m.isfile()))
    elif is_zip:
        with _reading(source):
            archive = zipfile.ZipFile(source)
        with archive:
            yield _members(
                source, ((m.filename, m.file_size, m.CRC, partial(archive.open, m)) for m in archive.infolist())
            )
    else:
        raise InputError(f"{source} is not a folder, nor a whole zip or tar file. For one video, use maeit extract.")


def _is_video(name: str) -> bool:
    path = PurePosixPath(name)
    hidden = path.name.startswith(".") or SCRATCH in path.parts
    return path.suffix.lower() in VIDEO_SUFFIXES and not hidden and not name.endswith("/")


def _in_folder(folder: Path) -> Iterator[Recording]:
    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    def itself(path: Path, _: Path) -> Path:
        return path

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = (name for name in folders if name != SCRATCH)
        for path in (Path(parent, name) for name in names if _is_video(name)):
            status = path.stat() if path.exists() else path.lstat()
            yield Recording(
                path.relative_to(folder).as_posix(), f"{status.st_size}:{status.st_mtime_ns}", partial(itself, path)
            )


def _members(
    archive: Path, members: Iterator[tuple[str, int, float, Callable[[], IO[bytes] | None]]]
) -> list[Recording]:
    recordings: dict[str, Recording] = {}  # a later member of the same name replaces the earlier, as on unpacking
    with _reading(archive):
        for count, (stored, size, version, opener) in enumerate(members):
            if count >= MAX_MEMBERS:
                raise InputError(f"{archive} has over {MAX_MEMBERS:,} members.")
            if _is_video(stored := stored.replace("\\", "/")):
                name = PurePosixPath(stored).as_posix()
                recordings[name] = Recording(name, f"{size}:{version}", partial(_unpack, archive, name, size, opener))
    return list(recordings.values())


def _unpack(archive: Path, name: str, size: int, opener: Callable[[], IO[bytes] | None], scratch: Path) -> Path:
    """Both formats stop reading at a member's stated size, so that is what must fit."""
    if size > MAX_RATIO * archive.stat().st_size or size > shutil.disk_usage(scratch).free / 2:
        raise InputError(
            f"It would unpack to {size / 1e9:.1f} GB: over {MAX_RATIO} times the archive, or half the free disk."
        )
    path = scratch / PurePosixPath(name).name
    with _reading(name):
        member = opener()
        assert member is not None
        with member, path.open("wb") as file:
            shutil.copyfileobj(member, file)
    return path


@contextmanager
def _reading(name: object) -> Iterator[None]:
    try:
        with os_errors("unpack", str(name)):
            yield
    except _ARCHIVE_ERRORS as error:
        raise InputError(f"Cannot unpack {name}: {error}.") from error
