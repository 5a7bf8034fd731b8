"""A worker on a cluster's node, and the calls that bring it a video in pieces and fetch the case."""

import hashlib
import pickle
import shutil
import socket
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from filelock import FileLock

from maeit.batch.workers import CRASHED, Workers, reason
from maeit.case import Case
from maeit.engine import weights_folder
from maeit.errors import InputError
from maeit.files import check_readable, digest, os_errors
from maeit.text.networks import DETECTION, RECOGNITION, rapidocr_network

PIECE_BYTES = 4 * 2**20  # under the size at which Ray Client splits a message
UPLOADING = ("begin", "append")
_ANSWER_S = 2.0  # no call takes longer, so silence means that the node is in trouble
_PREFIX = "maeit-ray-"

Calls = Generator[tuple[Any, ...], Any, Case | str]
"""Yields the name and arguments of a method of `RemoteWorker`, is sent its answer, and returns the result."""


def calls_for(video: Path, stall_s: float) -> Calls:
    """A crash counts only the second time: a node that shuts down may end the extracting process first."""
    result = yield from _attempt(video, stall_s)
    if isinstance(result, str) and result.startswith(CRASHED):
        result = yield from _attempt(video, stall_s)
    return result


def _attempt(video: Path, stall_s: float) -> Calls:
    try:
        check_readable(video)
        with os_errors("read", video), video.open("rb") as file:
            size = video.stat().st_size
            refusal = yield "begin", video.name, size
            for _ in range(0, size, PIECE_BYTES):
                refusal = refusal or (yield "append", file.read(PIECE_BYTES))
    except InputError as error:
        yield ("clear",)
        return reason(error, video)
    while not refusal:
        if pickled := (yield "extract", stall_s):
            return pickle.loads(pickled)
    return refusal


def installation() -> dict[str, str]:
    """Hashes of what decides a case. The version number would miss a changed checkout."""
    package, code = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(package.rglob("*.py"), key=Path.as_posix):
        code.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return {
        "version of maeit": code.hexdigest()[:12],
        "weights": digest(sorted(weights_folder().glob("*.onnx"))),
        "RapidOCR networks": digest(map(rapidocr_network, (DETECTION, RECOGNITION))),
    }


class RemoteWorker:
    """Extracts in a child process, so that a bad video cannot take it down: if it is lost, the node is at fault."""

    def __init__(self) -> None:
        self._pool, self._thread = Workers[None](1), ThreadPoolExecutor(1)
        self._held, self._video = ExitStack(), Path()
        self._result: Future[Case | str] | None = None

    def introduce(self) -> tuple[str, dict[str, str]]:
        _clear_abandoned()
        return socket.gethostname(), installation()

    def begin(self, name: str, size: int) -> str | None:
        """Like `append`, returns the reason if the video cannot be stored."""
        self.clear()
        try:
            folder = Path(self._held.enter_context(TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)))
            self._held.enter_context(FileLock(folder / "lock", thread_local=False))
            self._video = folder / "video" / name
            self._video.parent.mkdir()
            if size > shutil.disk_usage(folder).free / 2:
                raise OSError(f"its {size / 1e9:.1f} GB are over half the free disk in {folder.parent}")
        except OSError as error:
            return self._refuse(error)
        return None

    def append(self, piece: bytes) -> str | None:
        try:
            with self._video.open("ab") as file:
                file.write(piece)
        except OSError as error:
            return self._refuse(error)
        return None

    def extract(self, stall_s: float) -> bytes | None:
        """None until there is a result. That comes pickled, so the head passes it on without opening it."""
        self._pool.stall_s = stall_s
        self._result = self._result or self._thread.submit(self._extract)
        return pickle.dumps(self._result.result()) if wait([self._result], _ANSWER_S).done else None

    def clear(self) -> None:
        self._held.close()
        self._result = None

    def _extract(self) -> Case | str:
        with self._held:
            [(_, result)] = self._pool.submit(None, self._video)
        return result

    def _refuse(self, error: OSError) -> str:
        self.clear()
        return f"Cannot store it on the node {socket.gethostname()}: {error.strerror or error}."


def _clear_abandoned() -> None:
    """Deletes the videos of workers that were killed. A live one locks its folder before it makes `video`."""
    for video in Path(gettempdir()).glob(f"{_PREFIX}*/video"):
        with suppress(OSError):  # Timeout is one
            with FileLock(video.parent / "lock", timeout=0):
                shutil.rmtree(video)
            shutil.rmtree(video.parent)
