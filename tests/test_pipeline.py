"""The shipped networks, on the bundled recording and on harder forms of it."""

import hashlib
import os
import subprocess
import sys
from itertools import islice

import av
import cv2
import numpy as np
import pytest

import maeit
from maeit.engine import weights_folder
from maeit.evaluation import match_steps
from maeit.geometry import homography, project, similarity, warp
from maeit.pipeline import analyse


def assert_same_steps(case, source, within=0.02, within_s=0.1):
    assert [(s.gesture, s.direction) for s in case.steps] == [(s.gesture, s.direction) for s in source]
    for step, wanted in zip(case.steps, source, strict=True):
        assert (step.start_s, step.end_s) == pytest.approx((wanted.start_s, wanted.end_s), abs=within_s)
        assert np.array(step.points[0]) == pytest.approx(wanted.points[0], abs=within)


def test_the_sample_gives_its_labelled_gestures_with_their_shapes(sample_case, sample_labels):
    matching = match_steps(sample_labels, sample_case)
    assert (matching.missed, matching.spurious) == ([], [])
    assert [(pair.hit, pair.shape_right) for pair in matching.pairs] == [(True, True)] * 5
    assert np.median([pair.error_mm for pair in matching.pairs]) < 3


def test_the_case_says_where_it_came_from_and_where_the_display_is(sample_case, sample_labels):
    assert (sample_case.source.video, sample_case.source.frame_size) == ("sample.mp4", (480, 640))
    assert sample_case.partial is None
    (device,) = sample_case.devices
    assert np.array(device.screen_corners) == pytest.approx(np.array(sample_labels.screen_corners), abs=14)
    assert {step.device for step in sample_case.steps} == {device.name}


def test_a_moving_gesture_keeps_its_path_from_touch_down_to_lift(sample_case):
    for step in (step for step in sample_case.steps if step.direction):
        assert len(step.path) == step.fingers
        assert step.path[0][0] == (0, *step.points[0])
        assert step.path[0][-1] == pytest.approx((step.duration_s, *step.end_points[0]), abs=0.002)


@pytest.mark.parametrize("turns", [1, 3])
def test_a_device_lying_sideways_gives_the_same_steps_as_its_content_reads(sample_frames, sample_case, film, turns):
    case = maeit.extract(film([(t, np.rot90(image, turns).copy()) for t, image in sample_frames[:125]]))
    assert_same_steps(case, sample_case.steps[:2])


def test_content_that_turns_with_the_device_is_followed(sample_frames, sample_case, film):
    """The device turns a quarter, and its content turns back, as a phone's does."""
    corners = np.array(sample_case.devices[0].screen_corners)
    upright = homography(corners, np.roll(corners, 1, 0))
    display = cv2.fillConvexPoly(np.zeros((640, 480), np.uint8), corners.astype(np.int32), 1)
    idle = sample_frames[0][1]
    relaid = np.where(display[..., None], warp(idle, upright, (480, 640)), idle)
    pictures = [(idle, 0)] * 45 + [(idle, a) for a in np.linspace(0, np.pi / 2, 60)] + [(relaid, np.pi / 2)] * 150
    turned = [
        warp(i, similarity(a - 0.47, 0.9, (80, 0), (240, 320)), (640, 640), cv2.BORDER_REPLICATE) for i, a in pictures
    ]
    case, scene = analyse(film([(i / 30, image) for i, image in enumerate(turned)]))
    tops = [
        np.diff(sighting.moments["corners"][at, :2], axis=0)[0]
        for sighting, at in zip(scene.sightings, (0, -1), strict=True)
    ]
    assert [bool(x > 5 * abs(y)) for x, y in tops] == [True, True]
    assert len(case.devices) == 1


def test_too_few_frames_are_a_doubt_and_not_an_empty_case(sample_frames, film):
    case = maeit.extract(film(sample_frames[::12]))
    assert "the video has too few frames to show a tap" in {doubt.reason for doubt in case.doubts}


def test_a_gesture_that_the_video_cuts_short_is_marked(sample_frames, film):
    (step,) = maeit.extract(film(sample_frames[:100])).steps[1:]
    assert (step.gesture, step.needs_review) == ("swipe_vertical", True)


def test_camera_shake_cancels_and_frame_points_follow_it(sample_frames, sample_case, film):
    def shake(t):
        return similarity(0.03 * np.sin(3 * t), 0.9, (14 * np.sin(5 * t), 10 * np.cos(4 * t)), (240, 320))

    case = maeit.extract(film([(t, warp(i, shake(t), (480, 640), cv2.BORDER_REPLICATE)) for t, i in sample_frames]))
    assert_same_steps(case, sample_case.steps, within=0.03, within_s=0.2)
    for step, steady in zip(case.steps, sample_case.steps, strict=True):
        assert np.array(step.frame_points[0]) == pytest.approx(
            project(shake(step.start_s), steady.frame_points[0]), abs=12
        )


@pytest.mark.parametrize("form", ["doubled", "uneven"])
def test_the_frame_rate_does_not_change_the_steps(sample_frames, sample_case, film, form):
    frames = {
        "doubled": [(t + late, image) for t, image in sample_frames for late in (0, 1 / 60)],
        "uneven": [frame for i, frame in enumerate(sample_frames) if i % 90 < 60 or i % 3],
    }
    assert_same_steps(maeit.extract(film(frames[form])), sample_case.steps)


def test_a_device_that_nobody_touches_gives_no_steps(sample_frames, film):
    case = maeit.extract(film([(i / 30, sample_frames[0][1]) for i in range(45)]))
    assert (case.steps, case.doubts, len(case.devices)) == ([], [], 1)


@pytest.mark.parametrize("source", ["testsrc", "testsrc2", "smptebars", "mandelbrot"])
def test_rectangles_and_patterns_are_no_device(film, source):
    with av.open(source, format="lavfi") as pattern:
        frames = [(frame.time, frame.to_ndarray(format="rgb24")) for frame in islice(pattern.decode(video=0), 50)]
    with pytest.raises(maeit.InputError, match="shows no device"):
        maeit.extract(film(frames))


def test_time_without_the_display_is_a_doubt(sample_frames, film):
    grey = np.full_like(sample_frames[0][1], 120)
    case = maeit.extract(film([(i / 30, grey) for i in range(60)] + [(t + 2, i) for t, i in sample_frames[:70]]))
    assert [(step.gesture, round(step.start_s)) for step in case.steps] == [("swipe_vertical", 3)]
    assert [(doubt.start_s, round(doubt.end_s), doubt.reason) for doubt in case.doubts] == [
        (0, 2, "the display was not seen")
    ]


def test_each_step_names_the_device_that_was_touched(sample_frames, film):
    working, idle = [image for _, image in sample_frames[:70]], [sample_frames[0][1]] * 70
    pairs = zip(working + idle, idle + working, strict=True)
    case = maeit.extract(film([(i / 30, np.hstack(pair)) for i, pair in enumerate(pairs)]))
    left_edge = {device.name: device.screen_corners[0][0] for device in case.devices}
    assert [(step.gesture, left_edge[step.device] > 480) for step in case.steps if not step.needs_review] == [
        ("swipe_vertical", False),
        ("swipe_vertical", True),
    ]


def test_extracting_needs_no_training_library_and_leaves_nothing_in_the_home_folder(first_swipe, tmp_path):
    """The runtime's telemetry, when it is on, stores a device id there."""
    (home := tmp_path / "home").mkdir()
    program = (
        "import sys, maeit; sys.addaudithook(lambda event, _: event == 'socket.connect' and sys.exit('connected'));"
        "print(len(maeit.extract(sys.argv[1]).steps), {'torch', 'numba', 'pandas'} & set(sys.modules))"
    )
    environment = {k: v for k, v in os.environ.items() if k not in ("ORT_DISABLE_TELEMETRY", "CI", "XDG_CACHE_HOME")}
    done = subprocess.run(
        [sys.executable, "-c", program, first_swipe],
        env=environment | {"HOME": str(home)},
        capture_output=True,
        text=True,
    )
    assert (done.stdout, done.stderr, list(home.iterdir())) == ("1 set()\n", "", [])


def test_the_shipped_weights_match_their_hashes_and_fit_their_budget():
    listed = dict(line.split()[::-1] for line in (weights_folder() / "SHA256SUMS").read_text("utf-8").splitlines())
    files = sorted(weights_folder().glob("*.onnx"))
    assert listed == {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    assert sum(path.stat().st_size for path in files) < 40e6
