"""Workers on a Ray cluster, with the interface of the local ones. The video of one that is lost goes to another."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Self

from maeit.batch.link import connect, gist, ray_errors
from maeit.batch.remote import UPLOADING, Calls, RemoteWorker, calls_for, installation
from maeit.batch.workers import STALL_S, Job
from maeit.case import Case
from maeit.errors import InputError

MAX_UPLOADS = 4  # with one piece under way for each, this bounds the memory here and in the object store
MAX_LOSSES = 3  # a video that was on this many workers when they were lost is taken for the cause
SILENCE_S = 120.0  # how long a worker may take to answer, and the cluster to provide a first one
_RECOUNT_S = 2.0  # nodes come and go
_FAREWELL_S = 5.0


@dataclass
class _Errand(Generic[Job]):
    job: Job
    video: Path
    losses: int = 0


@dataclass(eq=False)
class _Worker(Generic[Job]):
    actor: Any
    host: str | None = None  # known once it has started
    errand: _Errand[Job] | None = None
    calls: Calls | None = None
    asked: str = ""
    answer: Future[Any] | None = None
    asked_s: float = 0.0


class Cluster(Generic[Job]):
    """`count` is the number of videos at once; without it, the cluster's CPUs."""

    def __init__(self, address: str, count: int | None = None, stall_s: float = STALL_S) -> None:
        self._address, self._count, self.stall_s = address, count, stall_s
        self._waiting: deque[_Errand[Job]] = deque()
        self._workers: list[_Worker[Job]] = []
        self._cpus, self._counted_s, self._staffed_s = 0, -_RECOUNT_S, 0.0
        self._connection = ExitStack()

    def __enter__(self) -> Self:
        self._installation = installation()
        self._ray = self._connection.enter_context(connect(self._address))
        self._actors = self._ray.remote(num_cpus=1)(RemoteWorker)
        return self

    def __exit__(self, *_: object) -> None:
        with self._connection, suppress(InputError), self._link():
            wait([worker.actor.clear.remote().future() for worker in self._workers if worker.errand], _FAREWELL_S)
            for worker in self._workers:
                self._ray.kill(worker.actor)  # frees its CPU now, and not when the head notices

    def submit(self, job: Job, video: Path) -> Iterator[tuple[Job, Case | str]]:
        """Queues the job, then yields results until the cluster has room for another."""
        if not self._load():
            self._staffed_s = time.monotonic()
        self._waiting.append(_Errand(job, video))
        yield from self._turn(0)
        while self._load() >= self._capacity():
            yield from self._turn(_RECOUNT_S)

    def finish(self) -> Iterator[tuple[Job, Case | str]]:
        while self._load():
            yield from self._turn(_RECOUNT_S)

    def _load(self) -> int:
        return len(self._waiting) + sum(worker.errand is not None for worker in self._workers)

    def _uploads(self) -> int:
        return sum(worker.errand is not None and worker.asked in UPLOADING for worker in self._workers)

    def _capacity(self) -> int:
        if time.monotonic() - self._counted_s > _RECOUNT_S:
            with self._link():
                self._cpus, self._counted_s = int(self._ray.cluster_resources().get("CPU", 0)), time.monotonic()
        return self._count or max(self._cpus, 1)  # asking for one wakes an autoscaler

    def _turn(self, timeout_s: float) -> Iterator[tuple[Job, Case | str]]:
        while len(self._workers) < min(self._load(), self._capacity()):
            with self._link():
                self._workers.append(_Worker(self._actors.remote()))
            self._ask(self._workers[-1], "introduce")
        # A video goes only to a worker that has started, as the CPU that another waits for may never come free.
        for worker in self._workers:
            if self._waiting and not worker.answer and self._uploads() < MAX_UPLOADS:
                worker.errand = self._waiting.popleft()
                worker.calls = calls_for(worker.errand.video, self.stall_s)
                yield from self._advance(worker, None)
        if any(worker.host for worker in self._workers):
            self._staffed_s = time.monotonic()
        wait([worker.answer for worker in self._workers if worker.answer], timeout_s, FIRST_COMPLETED)
        for worker in list(self._workers):
            yield from self._hear(worker)
        if not any(worker.host for worker in self._workers) and time.monotonic() - self._staffed_s > SILENCE_S:
            raise InputError(
                f"No worker started on the Ray cluster at {self._address} in {SILENCE_S:g} s. "
                f"It has {self._cpus} CPUs; `ray status` shows what uses them."
            )

    def _ask(self, worker: _Worker[Job], method: str, *arguments: object) -> None:
        with self._link():
            worker.answer = getattr(worker.actor, method).remote(*arguments).future()
        worker.asked, worker.asked_s = method, time.monotonic()

    def _hear(self, worker: _Worker[Job]) -> Iterator[tuple[Job, Case | str]]:
        from ray.exceptions import RayError, RayTaskError

        if not worker.answer:
            return
        if not worker.answer.done():
            if worker.host and time.monotonic() - worker.asked_s > SILENCE_S:
                yield from self._lose(worker, f"It did not answer for {SILENCE_S:g} s.")
            return
        error = worker.answer.exception()
        if (
            error
            and not worker.host
            and (isinstance(error, RayTaskError) or getattr(error, "actor_init_failed", False))
        ):
            raise InputError(f"A node cannot run maeit. Install the same there as here. {gist(error)}")
        if isinstance(error, RayError):
            yield from self._lose(worker, gist(error))
            return
        with self._link():
            answer, worker.answer = worker.answer.result(), None
        if worker.host:
            yield from self._advance(worker, answer)
        else:
            self._admit(worker, *answer)

    def _admit(self, worker: _Worker[Job], host: str, theirs: dict[str, str]) -> None:
        for part, ours in self._installation.items():
            if theirs.get(part) != ours:
                raise InputError(
                    f"The node {host} would give other cases, as it differs from this machine in its {part} "
                    f"({theirs.get(part)} there, {ours} here). Install the same on both."
                )
        worker.host = host

    def _advance(self, worker: _Worker[Job], answer: object) -> Iterator[tuple[Job, Case | str]]:
        assert worker.errand and worker.calls
        try:
            self._ask(worker, *worker.calls.send(answer))
        except StopIteration as end:
            job, worker.errand = worker.errand.job, None
            yield job, end.value

    def _lose(self, worker: _Worker[Job], cause: str) -> Iterator[tuple[Job, Case | str]]:
        self._workers.remove(worker)
        with self._link():
            self._ray.kill(worker.actor)
        if errand := worker.errand:
            errand.losses += worker.asked != "begin"  # or it had died while idle
            if errand.losses < MAX_LOSSES:
                self._waiting.appendleft(errand)
            else:
                yield (
                    errand.job,
                    f"{MAX_LOSSES} workers were lost while they had it, the last on {worker.host}: {cause}",
                )

    def _link(self) -> AbstractContextManager[None]:
        return ray_errors(f"Lost the Ray cluster at {self._address}. Run the batch again to go on. Ray says")
