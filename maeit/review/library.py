"""The cases under review: one file, or those in a folder. They are known by number, so no request names a path."""

import threading
import time
from pathlib import Path
from typing import Any

from maeit.case.jsonfile import read_object
from maeit.case.store import is_untouched, parse_case
from maeit.errors import InputError
from maeit.evaluation.labels import json_files_under
from maeit.files import AnyPath
from maeit.review.editor import Editor

_READING_S = 0.25  # of one request; thousands of cases are listed as they are read
_SAVED_KEPT_OPEN = 2


class Library:
    def __init__(self, path: AnyPath, videos: AnyPath | None = None) -> None:
        """`videos` is the recording of one case, or a folder that holds the recordings."""
        self._videos, self._root = None if videos is None else Path(videos), Path(path)
        self.is_folder = self._root.is_dir()
        if self._videos and not (self._videos.is_dir() or (self._videos.exists() and not self.is_folder)):
            cause = "a folder of cases needs a folder of videos" if self._videos.exists() else "it does not exist"
            raise InputError(f"--video {videos}: {cause}.")
        self._editors: dict[int, Editor] = {}
        self._summaries: dict[int, tuple[object, dict[str, Any] | None]] = {}
        self._lock = threading.Lock()
        if self.is_folder:
            inside = self._root.resolve()
            self._paths = [path for path in json_files_under(self._root) if path.resolve().is_relative_to(inside)]
            if not any(self._summary(number) for number in range(len(self._paths))):
                raise InputError(f"{path} holds no case.")
        else:
            self._paths = [self._root]
            if (editor := self.editor(0)).no_video and self._videos:
                raise InputError(editor.no_video)

    @property
    def unsaved(self) -> list[str]:
        with self._lock:
            return [self.name(number) for number, editor in self._editors.items() if editor.unsaved]

    def name(self, number: int) -> str:
        return self._paths[number].relative_to(self._root).as_posix() if self.is_folder else self._root.name

    def editor(self, number: int) -> Editor:
        if number >= len(self._paths):
            raise InputError("There is no such case.")
        with self._lock:
            editor = self._editors.pop(number, None)
            editor = editor or Editor(self._paths[number], self._videos, self._root if self.is_folder else None)
            idle = [other for other, its in self._editors.items() if not its.unsaved and not its.lock.locked()]
            for other in idle[:-_SAVED_KEPT_OPEN]:
                del self._editors[other]
            self._editors[number] = editor
        return editor

    def listing(self) -> dict[str, Any]:
        """The cases read so far, those that need review first, and how many files are still `unread`."""
        unread = [number for number in range(len(self._paths)) if number not in self._summaries]
        until = time.monotonic() + _READING_S
        while unread and time.monotonic() < until:
            self._summary(unread.pop())
        unsaved = self.unsaved
        cases: list[dict[str, Any]] = [
            {"number": number, "name": (name := self.name(number)), "unsaved": name in unsaved} | summary
            for number in sorted(self._summaries)
            if (summary := self._summary(number))
        ]
        cases.sort(key=lambda case: (not case["unsaved"], -case.get("to_review", 0), "error" not in case))
        return {"folder": self._root.resolve().name, "cases": cases, "unread": len(unread)}

    def _summary(self, number: int) -> dict[str, Any] | None:
        """None for a file that is gone, or is JSON but no case."""
        path = self._paths[number]
        try:
            status = path.stat()
        except OSError:
            self._summaries[number] = None, None
            return None
        stamp = status.st_mtime_ns, status.st_size, status.st_ino
        if self._summaries.get(number, (None,))[0] != stamp:
            self._summaries[number] = stamp, _summarise(path)
        return self._summaries[number][1]


def _summarise(path: Path) -> dict[str, Any] | None:
    try:
        data = read_object(path)
        if "source" not in data or "steps" not in data:
            return None
        case, reviewed = parse_case(data, path), not is_untouched(path)
    except InputError as error:
        return {"error": str(error).removeprefix(f"{path}: ")}
    return {
        "steps": len(case.steps),
        "to_review": sum(step.needs_review for step in case.gesture_steps) + len(case.doubts),
        "duration_s": case.source.duration_s,
        "partial": case.partial is not None,
        "reviewed": reviewed,
    }
