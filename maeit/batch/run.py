"""One batch: decides what is left to do, hands it to the workers, and stores what comes back."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from maeit.batch.cluster import Cluster
from maeit.batch.journal import Journal
from maeit.batch.sources import SCRATCH, VIDEO_SUFFIXES, Recording, open_source
from maeit.batch.summary import Outcome, write_summary
from maeit.batch.workers import Workers
from maeit.case import Case, load_case, save_case
from maeit.case.store import is_untouched
from maeit.errors import InputError
from maeit.files import BATCH_JOURNAL, AnyPath, check_writable, os_errors
from maeit.parallel import usable_cores


@dataclass(frozen=True)
class _Job:
    recording: Recording
    scratch: Path


def extract_all(
    source: AnyPath,
    out: AnyPath,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    *,
    ray: str | None = None,
) -> list[Outcome]:
    """Writes a case for each video, `summary.csv` and `index.html`. `progress` gets the videos done and due.

    `ray` is the address of a Ray cluster to extract on, in place of this machine.
    """
    folder = Path(out)
    pool = Workers[_Job](workers or usable_cores()) if ray is None else Cluster[_Job](ray, workers)
    with open_source(Path(source)) as recordings:
        if not recordings:
            raise InputError(f"{source} holds no video: no name ends in {', '.join(sorted(VIDEO_SUFFIXES))}.")
        with pool, _claim(folder) as scratch:
            journal = Journal(folder)
            outcomes = {r.name: known for r in recordings if (known := _settled(r, folder, journal))}
            due = [recording for recording in recordings if recording.name not in outcomes]
            report = progress or (lambda done, total: None)
            report(0, len(due))
            for done, (job, result) in enumerate(_results(due, pool, scratch), 1):
                shutil.rmtree(job.scratch)
                outcomes[job.recording.name] = _store(job.recording, result, folder, journal)
                report(done, len(due))
            in_order = [outcomes[name] for name in sorted(outcomes)]
            write_summary(in_order, folder)
    return in_order


@contextmanager
def _claim(folder: Path) -> Iterator[Path]:
    """Keeps other batches out of the folder, and yields a scratch folder in it, cleared of a killed run's files."""
    scratch = folder / SCRATCH
    with os_errors("create", folder):
        folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder / "summary.csv")
    if not (folder / BATCH_JOURNAL).exists():
        for path in filter(Path.exists, (folder / "summary.csv", folder / "index.html")):
            raise InputError(f"{path} exists and is not from a batch. Move it, or choose another folder.")
    try:
        with FileLock(folder / ".maeit-batch.lock", timeout=0):
            (folder / BATCH_JOURNAL).touch()
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            try:
                yield scratch
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except Timeout as error:
        raise InputError(f"Another batch is writing to {folder}.") from error


def _case_path(recording: Recording, folder: Path) -> Path:
    return folder / f"{recording.name}.json"


def _settled(recording: Recording, folder: Path, journal: Journal) -> Outcome | None:
    """The outcome for a video that must not be extracted, or need not be."""
    name, path = recording.name, _case_path(recording, folder)
    if not recording.stays_inside:
        return Outcome(name, "failed", note="Its path in the archive leads outside the output folder.")
    try:
        with os_errors("read", path):
            if not path.exists() or not path.stat().st_size:
                return None
        case, stamp = load_case(path), journal.stamp(name)
    except InputError as error:
        return Outcome(name, "failed", note=f"The file in its case's place was kept. {error}")
    if not is_untouched(path):
        changed = stamp not in (None, recording.stamp)
        return Outcome.of(name, "edited", case, "The video has changed since this case was made." * changed)
    return Outcome.of(name, "unchanged", case) if stamp == recording.stamp and _has_its_pictures(case) else None


def _has_its_pictures(case: Case) -> bool:
    folder = case.pictures.folder
    try:
        return all(folder and (folder / name).is_file() for name in case.picture_names)
    except OSError:
        return False


def _results(
    due: list[Recording], pool: Workers[_Job] | Cluster[_Job], scratch: Path
) -> Iterator[tuple[_Job, Case | str]]:
    for recording in due:
        job = _Job(recording, Path(tempfile.mkdtemp(dir=scratch)))
        try:
            video = recording.fetch(job.scratch)
        except InputError as error:
            yield job, str(error)
        else:
            yield from pool.submit(job, video)
    yield from pool.finish()


def _store(recording: Recording, result: Case | str, folder: Path, journal: Journal) -> Outcome:
    if isinstance(result, str):
        return Outcome(recording.name, "failed", note=result)
    path = _case_path(recording, folder)
    try:
        with os_errors("create", path.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
        save_case(result, path)
    except InputError as error:
        return Outcome(recording.name, "failed", note=str(error))
    journal.note(recording.name, recording.stamp)
    return Outcome.of(recording.name, "extracted", result)
