"""Worker processes that extract one video at a time. One that dies or hangs is replaced, and only its video fails."""

import multiprocessing
import time
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Generic, Self, TypeVar

from maeit.case import Case
from maeit.errors import InputError
from maeit.parallel import use_one_thread

Job = TypeVar("Job")
STALL_S = 120.0
CRASHED = "The worker crashed"
_BEAT_S = 0.5


class Workers(Generic[Job]):
    """A result is a case, or the reason why there is none."""

    def __init__(self, count: int, stall_s: float = STALL_S) -> None:
        self._count, self.stall_s = count, stall_s
        self._processes: dict[Connection, multiprocessing.process.BaseProcess] = {}
        self._jobs: dict[Connection, Job] = {}
        self._heard_s: dict[Connection, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pipe in list(self._processes):
            self._dismiss(pipe)

    def submit(self, job: Job, video: Path) -> Iterator[tuple[Job, Case | str]]:
        """Starts the job, then yields results until a worker is free for another."""
        pipe = next((pipe for pipe in self._processes if pipe not in self._jobs), None) or self._hire()
        self._jobs[pipe], self._heard_s[pipe] = job, time.monotonic()
        with suppress(OSError):  # a dead worker is found on listening
            pipe.send(video)
        while len(self._jobs) >= self._count:
            yield from self._listen()

    def finish(self) -> Iterator[tuple[Job, Case | str]]:
        while self._jobs:
            yield from self._listen()

    def _listen(self) -> Iterator[tuple[Job, Case | str]]:
        ready = wait(list(self._jobs), _BEAT_S)
        for pipe in list(self._jobs):
            result = None
            if pipe in ready:
                try:
                    result, self._heard_s[pipe] = pipe.recv(), time.monotonic()
                except (EOFError, OSError):
                    result = f"{CRASHED} (exit code {self._dismiss(pipe)})."
            elif time.monotonic() - self._heard_s[pipe] > self.stall_s:
                self._dismiss(pipe)
                result = f"The worker made no progress for {self.stall_s:g} s."
            if result is not None:
                yield self._jobs.pop(pipe), result

    def _hire(self) -> Connection:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self._processes[ours] = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._processes[ours].start()
        theirs.close()
        return ours

    def _dismiss(self, pipe: Connection) -> int | None:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()
        return process.exitcode


def reason(error: InputError, video: Path) -> str:
    """Without the video's folder, which may be a temporary one."""
    return str(error).replace(str(video), video.name)


def _serve(pipe: Connection) -> None:
    """Ends when the pipe closes, as it does when the batch is killed."""
    from maeit.pipeline import extract  # only a worker needs it

    use_one_thread()
    beaten_s = 0.0

    def beat(*_: object) -> None:
        nonlocal beaten_s
        if time.monotonic() - beaten_s > _BEAT_S:
            beaten_s = time.monotonic()
            pipe.send(None)

    with suppress(EOFError, OSError):
        while True:
            video = pipe.recv()
            try:
                result: Case | str = extract(video, beat, threads=1)
            except InputError as error:
                result = reason(error, video)
            except Exception as error:  # a fault in maeit itself must not lose the other videos either
                result = f"{type(error).__name__}: {error}"
            pipe.send(result)
