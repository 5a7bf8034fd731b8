"""Which version of each video its case was made from. A line is added after each case, so a kill loses at most one."""

import json
from contextlib import suppress
from pathlib import Path

from maeit.files import BATCH_JOURNAL, os_errors


class Journal:
    def __init__(self, folder: Path) -> None:
        self._path, self._stamps = folder / BATCH_JOURNAL, dict[str, str]()
        with os_errors("read", self._path), suppress(FileNotFoundError), self._path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, TypeError):  # cut short by a kill
                    name, self._stamps[name] = json.loads(line)

    def stamp(self, name: str) -> str | None:
        return self._stamps.get(name)

    def note(self, name: str, stamp: str) -> None:
        with os_errors("write", self._path), self._path.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps([name, stamp]))
