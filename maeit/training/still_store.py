"""Keeps stills in a folder, as JPEG pictures with their labels beside them."""

import json
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from maeit.files import atomic
from maeit.photo import read_photo
from maeit.studio.stills import Still

_KINDS = ("displays", "hands", "tips", "thumbs")
INDEX = "labels.json"


def save_stills(stills: Iterable[Still], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    labels = []
    for i, still in enumerate(stills):
        cv2.imwrite(str(folder / f"{i}.jpg"), still.image[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 80])
        (folder / f"{i}.png").unlink(missing_ok=True)
        if still.mask is not None:
            cv2.imwrite(str(folder / f"{i}.png"), still.mask)
        labels.append({kind: [value.tolist() for value in getattr(still, kind)] for kind in _KINDS})
    with atomic(folder / INDEX) as draft:
        draft.write_text(json.dumps(labels), "utf-8")


def load_stills(folder: Path) -> list[Still]:
    stills = []
    for i, row in enumerate(json.loads((folder / INDEX).read_text("utf-8"))):
        mask = read_photo(path)[..., 0] if (path := folder / f"{i}.png").exists() else None
        stills.append(Still(read_photo(folder / f"{i}.jpg"), mask, *([*np.array(row[kind])] for kind in _KINDS)))
    return stills
