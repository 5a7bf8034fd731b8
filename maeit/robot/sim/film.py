"""A video of a simulated run, or one picture with a tile for each touch."""

from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np

from maeit.arrays import Image
from maeit.errors import InputError
from maeit.files import check_writable
from maeit.geometry import UNIT_SQUARE, homography, project, scaling
from maeit.pen import Pen, disc
from maeit.photo import write_photo
from maeit.robot.sim.bench import Bench
from maeit.robot.sim.camera import SimulatedCamera
from maeit.robot.sim.stage import poses_at
from maeit.video import VideoWriter, write_video

_PICTURES = (".png", ".jpg", ".jpeg", ".webp")
_LONG_SIDE_PX, _FPS, _SHEET_PX, _MOST_TILES = 640, 12, 2200, 120
_MARK = (255, 40, 140)


class Film:
    def __init__(self, path: Path, bench: Bench, camera: SimulatedCamera) -> None:
        if path.suffix.lower() not in (".mp4", *_PICTURES):
            raise InputError(f"Cannot write {path}: its name must end in .mp4, {', '.join(_PICTURES)}.")
        check_writable(path)
        self._path, self._bench, self._camera = path, bench, camera
        self._scale = _LONG_SIDE_PX / max(camera.size)
        self._size = round(camera.size[0] * self._scale), round(camera.size[1] * self._scale)
        self._tiles: list[Image] = []
        self._files, self._touches, self._filmed_s = ExitStack(), 0, 0.0
        self._start_s = 0.0
        self._scene: Image | None = None
        self._writer: VideoWriter | None = None

    def roll(self, touched: bool = False) -> None:
        """Films the time since the last call, over the camera's last picture."""
        if self._scene is not self._camera.scene:
            self._scene = self._camera.scene
            self._still = cv2.resize(self._scene, self._size, interpolation=cv2.INTER_AREA)
        self._touches += touched
        backdrop = self._marked() if touched else self._still
        if self._path.suffix.lower() in _PICTURES:
            self._tiles += [backdrop] * (touched and len(self._tiles) < _MOST_TILES)
            return
        record = self._bench.controller.stage.record
        if self._writer is None:
            video = write_video(self._path, self._size, _FPS, preset="ultrafast", threads=1)
            self._writer, self._start_s, self._filmed_s = self._files.enter_context(video), record[-1, 0], 0.0
        times = np.arange(self._filmed_s, record[-1, 0] - self._start_s + 1e-6, 1 / _FPS)
        poses = poses_at(record, times + self._start_s)
        for index, (time_s, pose) in enumerate(zip(times, poses, strict=True)):
            if index in (0, len(times) - 1) or not np.array_equal(pose, poses[index - 1]):
                frame = backdrop.copy()
                self._camera.draw_arm(frame, pose)
                self._writer.add(frame, time_s)
            self._filmed_s = time_s + 1 / _FPS

    def close(self) -> None:
        """It is kept whatever went wrong, as that is when it is wanted."""
        if self._scene is None:
            return
        self.roll()
        self._files.close()
        if self._path.suffix.lower() in _PICTURES:
            tiles = [*self._tiles, self._still]
            columns = min(len(tiles), _SHEET_PX // self._size[0])
            tiles += [np.full_like(self._still, 255)] * (-len(tiles) % columns)
            sheet = np.vstack([np.hstack(tiles[i : i + columns]) for i in range(0, len(tiles), columns)])
            write_photo(self._path, sheet[:16000])  # WebP's limit

    def _marked(self) -> Image:
        bench, image = self._bench, self._still.copy()
        pen = Pen(image, scaling(self._scale) @ self._camera.desk_to_px)
        for index, stroke in enumerate(bench.felt):
            path = project(homography(UNIT_SQUARE, bench.display_on_desk), stroke.path[:, 1:])
            pen.line(path, _MARK, 3)
            pen.line(disc(path[0], 3 + 1.5 * index * (stroke.finger == 0)), _MARK, 2, closed=True)
        cv2.putText(image, f"touch {self._touches}", (8, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255, 255, 255))
        return image
