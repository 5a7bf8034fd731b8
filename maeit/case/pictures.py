"""A case's pictures. Each is named by its content, so saving never changes a file that a stored case relies on."""

import hashlib
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import PIL.Image

from maeit.arrays import Array
from maeit.errors import InputError
from maeit.files import atomic, check_readable, os_errors
from maeit.photo import open_photo

_WEBP_QUALITY = 85


@dataclass(frozen=True)
class Pictures:
    """Those of a stored case are read from its `folder` when needed; new ones are `held` until it is saved."""

    folder: Path | None = field(default=None, compare=False)
    held: Mapping[str, bytes] = field(default_factory=dict, compare=False, repr=False)

    def data(self, name: str) -> bytes:
        if name in self.held:
            return self.held[name]
        if self.folder is None:
            raise InputError(f"The case has no picture {name}, as it names no folder of pictures.")
        check_readable(self.folder / name)
        with os_errors("read", self.folder / name):
            return (self.folder / name).read_bytes()

    def rgba(self, name: str) -> Array:
        return np.array(open_photo(io.BytesIO(self.data(name)), name).convert("RGBA"))

    def including(self, more: Mapping[str, bytes]) -> "Pictures":
        return Pictures(self.folder, {**self.held, **more})

    def write(self, names: Iterable[str], folder: Path) -> None:
        """A picture that is already missing from its own folder stays missing: that must not stop an edit."""
        for name in names:
            if not (folder / name).is_file() and (name in self.held or self.folder != folder):
                data = self.data(name)
                with os_errors("create", folder):
                    folder.mkdir(exist_ok=True)
                with atomic(folder / name) as draft:
                    draft.write_bytes(data)


def encode_picture(image: Array) -> tuple[str, bytes]:
    """The name and the content of a file that holds an RGB or RGBA picture."""
    buffer = io.BytesIO()
    PIL.Image.fromarray(image).save(buffer, "WEBP", quality=_WEBP_QUALITY, method=0)
    return f"{hashlib.sha256(buffer.getvalue()).hexdigest()[:16]}.webp", buffer.getvalue()
