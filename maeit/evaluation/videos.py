"""Finds the recording of a case, which has only its name."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from maeit.case import Case
from maeit.errors import InputError
from maeit.files import BATCH_JOURNAL
from maeit.video import Video

_SAME_LENGTH_S = 1.0  # a header's duration is this inexact


def find_video(case: Case, path: Path, videos: Path | None = None, root: Path | None = None) -> Path:
    """`path` is the case's. `videos` is the recording, or a folder that holds it as `root` holds the case.

    Without `videos` it is sought beside the case, and then where a batch or an extraction is likely to have read it.
    """
    if videos and not videos.is_dir():
        return _fitting(videos, case, guessed=False)
    folder = path.parent.resolve()
    batch = next((above for above in (folder, *folder.parents) if _exists(above / BATCH_JOURNAL)), None)
    within = [
        folder.relative_to(top.resolve()) for top in (batch, root) if top and folder.is_relative_to(top.resolve())
    ]
    likely = [*(videos / part for part in within), videos] if videos else [folder]
    guesses = [] if videos else [*_round_batch(batch, folder), folder.parent, Path.cwd()]
    names = [name for name in (case.source.video, path.name.removesuffix(".json")) if Path(name).name == name]
    problem = f"{case.source.video} is not {f'in {videos}' if videos else 'beside the case: name it with --video'}."
    for place in [*likely, *guesses]:
        for candidate in (place / name for name in names):
            if candidate.name != path.name and _exists(candidate):
                try:
                    return _fitting(candidate, case, guessed=place not in likely[:1])
                except InputError as error:
                    problem = str(error) if place in likely else problem
    raise InputError(problem)


def _round_batch(batch: Path | None, folder: Path) -> Iterator[Path]:
    """A batch's folder often lies in the folder of videos, or beside it."""
    if batch:
        yield batch.parent / folder.relative_to(batch)
        with suppress(OSError):
            yield from (sibling / folder.relative_to(batch) for sibling in sorted(batch.parent.iterdir()))


def _fitting(path: Path, case: Case, guessed: bool) -> Path:
    video, source = Video(path), case.source
    if video.size != source.frame_size:
        sizes = [" x ".join(map(str, size)) for size in (video.size, source.frame_size)]
        raise InputError(f"{path} is not the case's recording: its frames are {sizes[0]}, and the case's {sizes[1]}.")
    if guessed and video.duration_s and not case.partial and abs(video.duration_s - source.duration_s) > _SAME_LENGTH_S:
        raise InputError(f"{path} is not the case's recording: it has another length.")
    return path


def _exists(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return path.is_file()
    return False
