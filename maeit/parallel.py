"""Runs independent jobs on all cores, one thread each."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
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


def use_one_thread() -> None:
    """For the start of a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    os.environ["OMP_NUM_THREADS"] = "1"
    cv2.setNumThreads(1)
