from collections import deque

import cv2
import numpy as np
import pytest

from maeit.camera import Camera
from maeit.errors import RigError


class Webcam:
    """Keeps four old frames, as Linux does."""

    def __init__(self):
        self.scene, self.opens, self.plugged, self.released, self.settings = (0, 0, 0), True, True, False, {}
        self.kept = deque([self.scene] * 4)

    def isOpened(self):
        return self.opens

    def set(self, name, value):
        self.settings[name] = value

    def grab(self):
        self.kept.append(self.scene)
        self.last = self.kept.popleft()
        return self.plugged

    def read(self):
        return self.grab(), np.full((4, 6, 3), self.last, np.uint8)

    def release(self):
        self.released = True


@pytest.fixture
def webcam(monkeypatch):
    webcam = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam)
    return webcam


def test_a_picture_shows_the_scene_as_it_is_now_in_rgb(webcam):
    with Camera("0") as camera:
        webcam.scene = (255, 0, 0)
        assert camera.picture()[0, 0].tolist() == [0, 0, 255]
    assert webcam.released and webcam.settings[cv2.CAP_PROP_FRAME_WIDTH] == 1920


def test_a_camera_that_will_not_open_is_named(webcam):
    webcam.opens = False
    with pytest.raises(RigError, match="Cannot open camera 2"), Camera(2):
        pass
    assert webcam.released


def test_an_unplugged_camera_gives_an_error_and_no_old_picture(webcam):
    with Camera(0) as camera, pytest.raises(RigError, match="unplugged"):
        webcam.plugged = False
        camera.picture()


@pytest.mark.parametrize("source", ["rtsp://camera.invalid/stream", __file__, "", -1, "9" * 30])
def test_only_a_local_camera_is_opened(webcam, source):
    with pytest.raises(RigError, match="There is no camera"), Camera(source):
        pass
    assert not webcam.settings
