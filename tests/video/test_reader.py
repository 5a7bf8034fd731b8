import wave

import av
import numpy as np
import PIL.Image
import pytest
from av.stream import Disposition
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from maeit.errors import InputError
from maeit.video import Video

FORMS = {
    "h264.mp4": {"muxer": {"movflags": "faststart"}},
    "fragmented.mp4": {"muxer": {"movflags": "frag_keyframe+empty_moov"}},
    "hevc.mov": {"codec": "libx265", "muxer": {"movflags": "faststart"}},
    "h264.mkv": {},
    "streamed.webm": {"codec": "libvpx-vp9", "muxer": {"live": "1"}, "options": {"deadline": "realtime"}},
    "mjpeg.avi": {"codec": "mjpeg", "pix_fmt": "yuvj420p"},
    "h264.avi": {},
    "late-clock.ts": {"muxer": {"output_ts_offset": "3600"}},
    "animated.gif": {"codec": "gif", "pix_fmt": "rgb8"},
}
STEADY = [i / 25 for i in range(50)]


def read(path):
    with Video(path) as video:
        return video, list(video)


def times(frames):
    return pytest.approx([frame.time_s for frame in frames], abs=1e-3)


@pytest.mark.parametrize("name", FORMS)
def test_a_healthy_file_gives_every_frame_at_its_time(make_video, name):
    video, frames = read(make_video(name, **FORMS[name]))
    assert times(frames) == STEADY
    assert (video.size, video.damage, video.end_s) == ((64, 48), None, pytest.approx(2))


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("harm", ["cut off", "corrupt"])
def test_a_harmed_file_gives_the_intact_frames_before_the_harm(make_video, name, harm):
    path = make_video(name, **FORMS[name])
    healthy = {frame.time_s: frame.rgb() for frame in read(path)[1]}
    data = path.read_bytes()
    at, lost = len(data) * 6 // 10 + 1, len(data) // 8
    path.write_bytes(data[:at] + (b"" if harm == "cut off" else bytes(lost) + data[at + lost :]))
    video, frames = read(path)
    assert 15 <= len(frames) <= 36
    assert harm in video.damage.reason
    assert video.damage.at_s == pytest.approx(frames[-1].time_s + 0.04, abs=0.002)
    assert all(np.array_equal(frame.rgb(), healthy[frame.time_s]) for frame in frames[:-4])


@pytest.mark.parametrize("name", ["h264.mp4", "h264.mkv", "mjpeg.avi", "animated.gif"])
def test_a_cut_anywhere_is_noticed(make_video, name):
    path = make_video(name, **FORMS[name])
    data = path.read_bytes()

    @settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.integers(0, len(data) - 1))
    def check(length):
        path.write_bytes(data[:length])
        try:
            assert read(path)[0].damage
        except InputError as error:
            assert name in str(error)

    check()


def test_an_mp4_cut_before_its_index_says_so(make_video):
    path = make_video()
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(InputError, match="cut off before its index"):
        Video(path)


def test_a_variable_rate_keeps_its_times(make_video):
    times_ms = [0, 20, 40, 500, 520, 1700, 1733]
    video, frames = read(make_video("clip.mkv", images=[np.zeros((16, 16, 3), np.uint8)] * 7, times_ms=times_ms))
    assert (times(frames), video.damage) == ([ms / 1000 for ms in times_ms], None)


def test_frames_that_an_edit_list_hides_are_not_shown(make_video):
    video, frames = read(make_video(muxer={"output_ts_offset": "-0.28"}))
    assert (times(frames), video.damage) == (STEADY[:43], None)


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv"])
def test_sound_that_outlasts_the_picture_is_no_damage(make_video, name):
    video, frames = read(make_video(name, sound_s=5))
    assert (times(frames), video.damage) == (STEADY, None)


def test_joined_recordings_keep_the_first_size_and_one_clock(make_video):
    path = make_video("a.ts")
    second = make_video("b.ts", images=[np.full((96, 128, 3), 200, np.uint8)] * 10)
    path.write_bytes(path.read_bytes() + second.read_bytes())
    video, frames = read(path)
    assert (times(frames), video.damage) == ([i / 25 for i in range(60)], None)
    assert frames[-1].rgb() == pytest.approx(np.full((48, 64, 3), 200), abs=3)


def test_h264_trimmed_at_an_open_gop_is_no_damage(make_video):
    whole = make_video(options={"x264-params": "open-gop=1:b-adapt=0:scenecut=0"})
    with av.open(whole) as source, av.open(whole.with_name("trimmed.mkv"), "w") as trimmed:
        stream = trimmed.add_stream_from_template(source.streams.video[0])
        source.seek(1_000_000)
        for packet in source.demux():
            packet.stream = stream
            if packet.size:
                trimmed.mux(packet)
    video, frames = read(whole.with_name("trimmed.mkv"))
    assert (times(frames), video.damage) == (STEADY[:30], None)


def test_a_stream_joined_midway_starts_at_its_first_key_frame(make_video):
    path = make_video("clip.ts")
    path.write_bytes(path.read_bytes()[188 * 30 :])
    video, frames = read(path)
    assert (times(frames), video.damage) == (STEADY[: len(frames)], None)
    assert len(frames) in (30, 40)


def test_the_header_gives_a_duration_where_it_has_one(make_video):
    assert Video(make_video()).duration_s == pytest.approx(2)
    assert Video(make_video("streamed.webm", **FORMS["streamed.webm"])).duration_s is None


def test_a_video_can_be_read_twice(make_video):
    with Video(make_video()) as video:
        assert times(video) == STEADY and times(video) == STEADY


@pytest.mark.parametrize("name", ["登录 test (1).MP4", "concat:a|b.mp4", "%03d.mp4"])
def test_a_name_is_only_a_name(make_video, monkeypatch, name):
    monkeypatch.chdir(make_video(name).parent)
    assert len(read(name)[1]) == 50


@pytest.mark.parametrize(
    "playlist",
    ["ffconcat version 1.0\nfile clip.ts\n", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nclip.ts\n#EXT-X-ENDLIST\n"],
)
def test_a_playlist_is_not_followed(make_video, playlist):
    path = make_video("clip.ts").with_name("list.m3u8")
    path.write_text(playlist)
    with pytest.raises(InputError, match="text file"):
        Video(path)


def write_sound(path):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.mp4", lambda path: None, "No such file"),
        ("a.mp4", lambda path: path.touch(), "empty"),
        ("a.mp4", lambda path: path.mkdir(), "folder"),
        ("a.mp4", lambda path: path.write_text("Not found\n"), "text file"),
        ("a.txt", lambda path: path.write_text("Some notes.\n" * 900), "text file"),
        ("a.mp4", lambda path: path.write_bytes(np.random.default_rng(0).bytes(5000)), "not a video"),
        ("a.wav", write_sound, "sound but no video"),
        *[(f"a.{s}", PIL.Image.new("RGB", (32, 32)).save, "still image") for s in ("png", "jpg", "gif", "webp")],
    ],
)
def test_what_is_no_video_is_refused_with_its_cause(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        Video(tmp_path / name)


def test_cover_art_does_not_make_sound_a_video(make_video):
    def as_cover(stream):
        stream.disposition = Disposition.attached_pic

    cover = [np.zeros((16, 16, 3), np.uint8)]
    path = make_video("song.mp4", "mjpeg", images=cover, pix_fmt="yuvj420p", prepare=as_cover, sound_s=1)
    with pytest.raises(InputError, match="sound but no video"):
        Video(path)


def test_a_file_with_no_decodable_frame_is_refused(make_video):
    path = make_video()
    with av.open(path) as container:
        spans = [(packet.pos, packet.size) for packet in container.demux() if packet.size]
    data = bytearray(path.read_bytes())
    for at, size in spans:
        data[at : at + size] = bytes(size)
    path.write_bytes(data)
    with pytest.raises(InputError, match="no frame can be decoded"):
        Video(path)


def test_oversized_frames_are_refused(make_video):
    with pytest.raises(InputError, match=r"8200 x 16 pixels.*8192"):
        Video(make_video(images=[np.zeros((16, 8200, 3), np.uint8)] * 2))
