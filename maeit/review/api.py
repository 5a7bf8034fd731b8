"""What the page can ask for."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from maeit.errors import InputError
from maeit.review import views
from maeit.review.editor import ChangedOnDisk, Editor
from maeit.review.footage import CLIP_S
from maeit.review.library import Library

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".png": "image/png",
    ".jpg": "image/jpeg",
}


@dataclass(frozen=True)
class Reply:
    body: bytes
    content_type: str = "application/json"
    status: int = 200

    @classmethod
    def of(cls, data: object, status: int = 200) -> "Reply":
        return cls(json.dumps(data, separators=(",", ":")).encode(), status=status)


NOT_FOUND = Reply.of({"error": "There is nothing here."}, 404)


class Api:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._files = {path.name: path for path in Path(__file__).with_name("page").iterdir() if path.suffix in _TYPES}
        self._files[""] = self._files["cases.html" if library.is_folder else "case.html"]

    def get(self, path: list[str]) -> Reply:
        match path:
            case [name] if name in self._files:
                return Reply(self._files[name].read_bytes(), _TYPES[self._files[name].suffix])
            case ["cases"]:
                return Reply.of(self._library.listing())
            case ["cases", number]:
                return Reply.of(self._overview(_whole(number)))
            case ["cases", number, *rest]:
                return _part(self._library.editor(_whole(number)), rest)
        return NOT_FOUND

    def post(self, path: list[str], request: Mapping[str, Any]) -> Reply:
        """A request says which `revision` of the case it was made on, as a second tab may have moved on."""
        if len(path) != 3 or path[0] != "cases":
            return NOT_FOUND
        number, name, arguments = _whole(path[1]), path[2], dict(request)
        editor = self._library.editor(number)
        with editor.lock:
            if arguments.pop("revision", None) != editor.revision:
                return Reply.of(
                    {"error": "The case was edited in another tab. It is up to date now.", "stale": True}, 409
                )
            shown = None
            try:
                if name == "save":
                    editor.save(overwrite=arguments.get("overwrite") is True)
                elif name in ("undo", "redo", "reload"):
                    shown = getattr(editor, name)()
                else:
                    shown = editor.edit(name, **arguments)
            except ChangedOnDisk as error:
                return Reply.of({"error": str(error), "conflict": True}, 409)
            return Reply.of(self._overview(number) | {"show": shown})

    def _overview(self, number: int) -> views.Json:
        overview = views.overview(self._library.editor(number))
        return overview | {"name": self._library.name(number), "in_folder": self._library.is_folder}


def _part(editor: Editor, path: list[str]) -> Reply:
    duration_s = editor.case.source.duration_s
    match path:
        case ["steps", index]:
            return Reply.of(views.step_detail(editor, _whole(index)))
        case ["doubts", index]:
            return Reply.of(views.doubt_detail(editor, _whole(index)))
        case ["graph"]:
            return Reply.of(views.graph(editor))
        case ["file"]:
            return Reply.of({"changed": editor.changed_on_disk})
        case ["placings", time_ms]:
            return Reply.of(views.placings(editor, min(_whole(time_ms) / 1000, duration_s)))
        case ["pictures", name] if name in editor.case.picture_names:
            return Reply(editor.case.pictures.data(name), _TYPES[Path(name).suffix])
        case ["clips", number] if editor.desk.footage and _whole(number) <= math.ceil(duration_s / CLIP_S):
            return Reply(editor.desk.footage.clip(_whole(number)), "application/octet-stream")
    return NOT_FOUND


def _whole(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 12):
        raise InputError("A whole number was expected.")
    return int(text)
