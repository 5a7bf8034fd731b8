"""Real pictures as stills: the project's labels for real clips and photos, and the TI1K hands."""

import csv
import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from maeit.arrays import Array, Image
from maeit.geometry import size_of
from maeit.photo import read_photo
from maeit.studio.stills import STILL_PX, Still
from maeit.video import Video


def labelled_stills(data: Path) -> Iterator[Still]:
    labels = Path(__file__).with_name("real-stills.jsonl")
    rows = sorted(map(json.loads, labels.read_text("utf-8").splitlines()), key=lambda row: row["file"])
    for name, group in groupby(rows, key=lambda row: row["file"]):
        by_frame = {row.get("frame"): row for row in group}
        if None in by_frame:
            yield _still(read_photo(data / name), by_frame[None])
            continue
        with Video(data / name) as video:
            yield from (_still(frame.rgb(), by_frame[i]) for i, frame in enumerate(video) if i in by_frame)


def ti1k_stills(folder: Path) -> Iterator[Still]:
    """Every other photo outside `eval/`; neighbours are nearly the same."""
    with (folder / "labels.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.reader(table, delimiter="\t") if row[0].startswith(("train/", "test/"))]
    for name, *values in rows[::2]:
        image = read_photo(folder / name)
        low, high, thumb, index = np.array(values, float).reshape(4, 2) * size_of(image)
        yield _still(image, {"displays": [], "hands": [[*low, *high]], "tips": [index], "thumbs": [thumb]})


def _still(image: Image, row: dict[str, list]) -> Still:
    scale = STILL_PX / max(image.shape)
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    corner = (STILL_PX - np.array(size_of(small))) // 2
    square = np.zeros((STILL_PX, STILL_PX, 3), np.uint8)
    square[corner[1] : corner[1] + small.shape[0], corner[0] : corner[0] + small.shape[1]] = small

    def placed(kind: str) -> list[Array]:
        return [(np.reshape(value, (-1, 2)) * scale + corner).reshape(np.shape(value)) for value in row[kind]]

    tips, thumbs = ([np.append(point, [np.nan] * 3) for point in placed(kind)] for kind in ("tips", "thumbs"))
    return Still(square, None, placed("displays"), placed("hands"), tips, thumbs)
