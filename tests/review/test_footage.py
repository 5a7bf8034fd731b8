import json
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from maeit.review import footage
from maeit.review.footage import CLIP_S, Footage
from maeit.video import Video

TEXTURE = np.random.default_rng(0).integers(0, 256, (6, 100, 3), np.uint8).repeat(8, 0).repeat(8, 1)
STEADY = [40 * n for n in range(200)]
UNEVEN = np.cumsum([0, *np.random.default_rng(1).choice([20, 33, 70, 900], 99, p=[0.3, 0.4, 0.27, 0.03])]).tolist()


def encode(path, codec, times_ms, turned=0):
    options = {"g": "20", "bf": "2"} | ({"x265-params": "log-level=none:pools=none"} if codec == "libx265" else {})
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, 25, options if codec in ("libx264", "libx265", "mpeg4") else {})
        stream.width, stream.height, stream.pix_fmt = 64, 48, "rgb8" if codec == "gif" else "yuv420p"
        if times_ms is UNEVEN:
            stream.codec_context.time_base = Fraction(1, 1000)
        if turned:
            stream.set_display_rotation(turned)
        for n, time_ms in enumerate(times_ms):
            picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(TEXTURE[:, 3 * n : 3 * n + 64]), "rgb24")
            picture.pts, picture.time_base = time_ms, Fraction(1, 1000)
            container.mux(stream.encode(picture))
        container.mux(stream.encode(None))
    return path


def frames_of(clip):
    index, _, rest = clip.partition(b"\n")
    for time_s, length in json.loads(index):
        yield time_s, cv2.imdecode(np.frombuffer(rest[:length], np.uint8), cv2.IMREAD_COLOR_RGB)
        rest = rest[length:]


@pytest.mark.parametrize(
    ("name", "codec", "times_ms", "turned", "copies"),
    [
        ("a.mp4", "libx264", STEADY, 0, 1),
        ("hevc.mov", "libx265", STEADY, 90, 1),
        ("uneven.mkv", "libx264", UNEVEN, 0, 1),
        ("late.mp4", "libx264", [5000 + time for time in STEADY], 0, 1),
        ("a.avi", "mpeg4", STEADY, 0, 1),
        ("b.avi", "libx264", STEADY, 0, 1),
        ("a.gif", "gif", STEADY, 0, 1),
        ("a.ts", "libx264", STEADY, 0, 1),
        ("joined.ts", "libx264", STEADY[:100], 0, 2),
    ],
)
def test_any_clip_has_the_frames_and_times_that_extraction_saw(tmp_path, name, codec, times_ms, turned, copies):
    path = encode(tmp_path / name, codec, times_ms, turned)
    path.write_bytes(path.read_bytes() * copies)
    video = Video(path)
    truth = {frame.time_s: frame.rgb() for frame in video}
    film, last = Footage(path, video.end_s), int(max(truth) / CLIP_S)
    for number in (last, 6, 7, 0, last - 2, 5):
        start_s, shown = number * CLIP_S, dict(frames_of(film.clip(number)))
        wanted = [max(t for t in truth if t <= start_s), *(t for t in truth if start_s < t < start_s + CLIP_S)]
        assert list(shown) == pytest.approx(wanted, abs=1e-4)
        for picture, time_s in zip(shown.values(), wanted, strict=True):
            assert cv2.norm(truth[time_s], picture) < 1.2 * min(cv2.norm(other, picture) for other in truth.values())


def test_a_late_clip_costs_no_decoding_of_what_comes_before(tmp_path, monkeypatch):
    film, made = Footage(encode(tmp_path / "a.mp4", "libx264", STEADY), 8), []
    monkeypatch.setattr(Video, "__iter__", lambda _: pytest.fail("it was read from its start"))
    monkeypatch.setattr(footage, "Frame", lambda *frame, real=footage.Frame: made.append(1) or real(*frame))
    assert film.clip(13) != film.clip(14)
    assert len(made) < 50


def test_a_video_that_is_cut_off_shows_its_last_frame_from_then_on(tmp_path):
    path = encode(tmp_path / "a.mkv", "libx264", STEADY)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    [(time_s, _)] = frames_of(Footage(path, 8).clip(15))
    assert 3 < time_s < 7
