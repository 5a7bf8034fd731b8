"""Runs independent jobs on all cores, one thread each."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

import cv2

Job = TypeVar("Job")
Result = TypeVar("Result")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """The results, in order. `work` must be importable, or a partial of something that is."""
    workers = max(1, min(len(jobs), usable_cores()))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), use_one_thread)
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def in_threads(work: Callable[[Job], Result], jobs: Iterable[Job], count: int = 0) -> Iterator[Result]:
    """The results, in order, of work that is mostly networks and OpenCV. Only a few are made ahead of their use."""
    count = count or min(usable_cores(), 4)
    with ThreadPoolExecutor(count) as pool:
        coming: deque[Future[Result]] = deque()
        for job in jobs:
            coming.append(pool.submit(work, job))
            if len(coming) > count:
                yield coming.popleft().result()
        yield from (future.result() for future in coming)


def ahead(items: Iterator[Result]) -> Iterator[Result]:
    """The same items, made on another thread while the earlier ones are used."""
    with ThreadPoolExecutor(1) as pool:
        coming = deque(pool.submit(lambda: list(islice(items, 1))) for _ in range(3))
        while ready := coming.popleft().result():
            coming.append(pool.submit(lambda: list(islice(items, 1))))
            yield ready[0]


def use_one_thread() -> None:
    """For the start of a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    os.environ["OMP_NUM_THREADS"] = "1"
    cv2.setNumThreads(1)
