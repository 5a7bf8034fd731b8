import cv2
import numpy as np
import pytest

from maeit.geometry import bounds, diagonal, project, similarity, warp
from maeit.scene.detector import detect
from maeit.scene.display import find_display


@pytest.mark.parametrize(("angle", "scale"), [(0, 1), (0.5, 1), (np.pi / 2, 0.8), (-np.pi / 2, 0.4), (0, 4)])
def test_corners_start_at_the_top_left_of_the_content(sample_frames, sample_labels, angle, scale):
    side = max(800, int(scale * 700))
    move = similarity(angle, scale, (side / 2 - 240, side / 2 - 320), (240, 320))
    truth = project(move, sample_labels.screen_corners)
    found = find_display(warp(sample_frames[0][1], move, (side, side), cv2.BORDER_REPLICATE))
    errors = np.linalg.norm(found - truth, axis=1) / diagonal(truth)
    assert errors[:2].max() < 0.01
    assert errors[2:].max() < 0.04  # the sample's bottom edge is white on white


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (480, 640)])
def test_a_blank_picture_has_no_display(size):
    assert find_display(np.full((*size, 3), 128, np.uint8)) is None


def test_the_detector_gives_one_box_for_the_device_and_one_round_the_touching_hand(sample_frames, sample_labels):
    tap = next(step for step in sample_labels.steps if step.gesture == "tap")
    found = detect(sample_frames[round(tap.start_s * 30)][1])
    corners, (hand,), (device,) = np.array(sample_labels.screen_corners), found.hands, found.devices
    assert bounds(device.corners) == pytest.approx(bounds(corners), abs=30)
    assert (hand.corners[0] - 15 < tap.frame_points[0]).all() and (tap.frame_points[0] < hand.corners[2]).all()
