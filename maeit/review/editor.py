"""One open case: its edits, their history, and its file."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, ValidationError, validate_call

from maeit.case import Case, Pictures, load_case, save_case
from maeit.case.store import is_untouched
from maeit.errors import InputError
from maeit.evaluation.videos import find_video
from maeit.files import AnyPath, digest
from maeit.review import corrections, sequence, withholding
from maeit.review.draft import Desk, Draft
from maeit.review.footage import Footage
from maeit.review.runs import mend_runs

_EDITS: dict[str, Callable[..., int | None]] = {
    "accept": corrections.accept,
    "set_gesture": corrections.set_gesture,
    "drag": corrections.drag,
    "pick_target": corrections.pick_target,
    "name_target": corrections.name_target,
    "set_typed": corrections.set_typed,
    "retime": corrections.retime,
    "set_expectation": corrections.set_expectation,
    "set_text": corrections.set_text,
    "rename_screen": corrections.rename_screen,
    "dismiss": corrections.dismiss,
    "add_gesture": sequence.add_gesture,
    "delete": sequence.delete,
    "add_action": sequence.add_action,
    "set_action": sequence.set_action,
    "move_action": sequence.move_action,
    "make_secret": withholding.make_secret,
}
_MOST_UNDONE = 500


class ChangedOnDisk(InputError):
    """Saving would lose what someone else wrote."""


@dataclass(frozen=True)
class _Version:
    case: Case
    step: int | None  # which the edit that led away from it was about


class Editor:
    """Edits take effect in memory until `save`. Callers on several threads hold `lock` round a change."""

    def __init__(self, path: AnyPath, videos: Path | None = None, root: Path | None = None) -> None:
        """`videos` is the recording, or a folder that holds it as `root` holds the case."""
        self.path, self.lock, self.revision = Path(path), threading.Lock(), 0
        self._digest, case = self._digest_now(), load_case(path)
        self.no_video, footage = "", None
        try:
            footage = Footage(find_video(case, self.path, videos, root), case.source.duration_s)
        except InputError as error:
            self.no_video = str(error)
        self.desk = Desk(case, footage)
        self.case = self._saved = case.with_pictures(self.desk.pictures)
        self.reviewed = not is_untouched(path)
        self.undos: deque[_Version] = deque(maxlen=_MOST_UNDONE)
        self.redos: deque[_Version] = deque()

    @property
    def unsaved(self) -> bool:
        return self.case is not self._saved

    @property
    def changed_on_disk(self) -> bool:
        return self._digest_now() != self._digest

    def edit(self, name: str, /, **arguments: Any) -> int | None:
        """Makes one of `_EDITS`, whole or not at all. Returns the index of the step that it added or moved."""
        if name not in _EDITS:
            raise InputError(f"There is no edit called {name}.")
        draft = Draft(self.case, self.desk)
        try:
            shown = _checked(name)(draft, **arguments)
            mend_runs(draft)
            case = draft.finished()
        except ValidationError as error:
            mistake = error.errors()[0]
            field = next((key for key in reversed(mistake["loc"]) if isinstance(key, str) and key.isidentifier()), "")
            raise InputError(f"{field}{': ' * bool(field)}{mistake['msg'].removeprefix('Value error, ')}.") from error
        if case != self.case:
            self._become(case, arguments.get("step", arguments.get("first", shown)))
        return shown

    def undo(self) -> int | None:
        return self._travel(self.undos, self.redos)

    def redo(self) -> int | None:
        return self._travel(self.redos, self.undos)

    def save(self, overwrite: bool = False) -> None:
        """Also marks a case that needed no edit as a person's work."""
        if self.changed_on_disk and not overwrite:
            raise ChangedOnDisk(f"{self.path.name} was changed by someone else after it was opened here.")
        self.desk.hold(self.case)
        save_case(self.case, self.path, force=True, edited=True)
        self._digest, self._saved, self.reviewed = self._digest_now(), self.case, True

    def reload(self) -> None:
        """Takes the file as it is now. Undo brings back what was here."""
        now, case = self._digest_now(), load_case(self.path)
        self.desk.hold(self.case)
        self.desk.hold(case)
        self.desk.pictures = Pictures(case.pictures.folder, self.desk.held)
        self.desk.screen_ids |= case.screens_by_id.keys()
        self.desk.rejoined.clear()
        self._become(case.with_pictures(self.desk.pictures), None)
        self._digest, self._saved, self.reviewed = now, self.case, not is_untouched(self.path)

    def _become(self, case: Case, step: int | None) -> None:
        if not self.revision:
            self.desk.hold(self.case)
        self.undos.append(_Version(self.case, step))
        self.redos.clear()
        self.case, self.revision = case, self.revision + 1

    def _travel(self, source: deque[_Version], target: deque[_Version]) -> int | None:
        if not source:
            return None
        version = source.pop()
        target.append(_Version(self.case, version.step))
        self.case, self.revision = version.case, self.revision + 1
        return version.step

    def _digest_now(self) -> str | None:
        return digest([self.path]) if self.path.is_file() else None


@cache
def _checked(name: str) -> Callable[..., int | None]:
    return validate_call(config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))(_EDITS[name])
