from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

from maeit.video import Video

QUARTERS = np.array([[[200, 30, 30], [30, 200, 30]], [[30, 30, 200], [220, 220, 220]]], np.uint8)
STORED = QUARTERS.repeat(16, 0).repeat(32, 1)
BT709, BT601, BT2020 = (1, 0.2126, 0.0722), (6, 0.299, 0.114), (9, 0.2627, 0.0593)


def first_frame(path):
    with Video(path) as video:
        return next(iter(video))


def flat_video(make_video, signal, matrix, full_range=False, pix_fmt="yuv420p", **tags):
    """A video of one colour, whose R'G'B' `signal` (0 to 1) is turned into Y'CbCr here."""
    (red, green, blue), (number, kr, kb) = signal, matrix
    y = kr * red + (1 - kr - kb) * green + kb * blue
    ycc = np.array([y, (blue - y) / (2 - 2 * kb), (red - y) / (2 - 2 * kr)])
    levels = ycc * 255 + [0, 128, 128] if full_range else ycc * [219, 224, 224] + [16, 128, 128]
    images = [np.full((32, 32, 3), levels.round(), np.uint8)] * 2
    tags |= {"colorspace": number, "color_range": 1 + full_range}
    return make_video(images=images, pix_fmt=pix_fmt, tags=tags, options={"qp": "0"})


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_the_rotation_tag_is_applied(make_video, degrees, mirrored):
    path = make_video(images=[STORED] * 2, prepare=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored))
    shown = np.rot90(STORED, degrees // 90)[:, :: -1 if mirrored else 1]
    frame = first_frame(path)
    assert frame.size == shown.shape[1::-1]
    assert frame.rgb()[8::16, 8::16] == pytest.approx(shown[8::16, 8::16].astype(int), abs=10)


def test_wide_pixels_are_made_square(make_video):
    frame = first_frame(make_video(images=[STORED] * 2, tags={"sample_aspect_ratio": Fraction(3, 2)}))
    assert (frame.size, frame.rgb().shape) == ((96, 32), (32, 96, 3))


@pytest.mark.parametrize("scale", [0.3, 0.37, 0.5])
def test_shrinking_averages_fine_stripes(make_video, scale):
    stripes = np.zeros((90, 160, 3), np.uint8)
    stripes[:, ::2] = 255
    image = first_frame(make_video(images=[stripes] * 2, options={"qp": "0"})).rgb(scale)
    assert (image.shape, image.dtype) == ((round(90 * scale), round(160 * scale), 3), np.uint8)
    assert image.flags.c_contiguous
    assert 85 <= image.min() <= image.max() <= 170


@pytest.mark.parametrize("scale", [1, 0.5, 0.4])
@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize("matrix", [BT601, BT709])
def test_colours_follow_the_tagged_matrix_and_range(make_video, matrix, full_range, scale):
    colour = np.array([230, 40, 90])
    frame = first_frame(flat_video(make_video, colour / 255, matrix, full_range))
    assert frame.rgb(scale)[5, 5] == pytest.approx(colour, abs=3)


@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
def test_hdr_looks_like_its_sdr_source(make_video, transfer):
    colour = np.array([190, 120, 80])
    to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    nits = 100 * to_bt2020 @ (colour / 255) ** 2.4
    power = (nits / 10000) ** 0.1593017578125
    pq = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    hlg = np.sqrt(3 * (nits / 1000) ** (1 / 1.2))
    signal = pq if transfer == 16 else hlg
    path = flat_video(make_video, signal, BT2020, pix_fmt="yuv420p10le", color_trc=transfer, color_primaries=9)
    assert first_frame(path).rgb(0.5)[5, 5] == pytest.approx(colour, abs=10)


def test_frames_outlive_their_video_and_convert_on_any_thread(make_video):
    with Video(make_video()) as video:
        frames, expected = zip(*((frame, frame.rgb(0.5)) for frame in video), strict=True)
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(lambda frame: frame.rgb(0.5), frames)), expected)


def test_drawing_on_a_picture_leaves_the_frame_alone(make_video):
    frame = first_frame(make_video("clip.mov", "png", images=[STORED] * 2, pix_fmt="rgb24"))
    frame.rgb()[:] = 0
    assert np.array_equal(frame.rgb(), STORED)
