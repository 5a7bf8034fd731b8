from fractions import Fraction

import av
import numpy as np
import pytest

TEXTURE = np.random.default_rng(0).integers(0, 256, (24, 200, 3), np.uint8).repeat(2, 0).repeat(2, 1)


@pytest.fixture
def make_video(tmp_path):
    """Encode `images` (by default 50 frames of moving texture, 64 x 48) at 25 frames/s or at `times_ms`."""

    def make(
        name="clip.mp4", codec="libx264", *, images=None, times_ms=None, pix_fmt="yuv420p", muxer=None, options=None,
        tags=None, prepare=None, sound_s=0,
    ):  # fmt: skip
        images = [TEXTURE[:, 3 * i : 3 * i + 64] for i in range(50)] if images is None else images
        quiet = {"x265-params": "log-level=none"} if codec == "libx265" else {}
        with av.open(f"file:{tmp_path / name}", "w", container_options=muxer or {}) as container:
            stream = container.add_stream(codec, 25, {"g": "10"} | quiet | (options or {}))
            stream.height, stream.width = images[0].shape[:2]
            stream.pix_fmt, stream.codec_context.thread_count = pix_fmt, 1
            if times_ms:
                stream.codec_context.time_base = Fraction(1, 1000)
            for tag, value in (tags or {}).items():
                setattr(stream.codec_context, tag, value)
            if prepare:
                prepare(stream)
            if sound_s:
                sound = container.add_stream("aac", 8000, layout="mono")
                silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound_s), np.float32), "fltp", "mono")
                silence.sample_rate, silence.pts = 8000, 0
                container.mux(sound.encode(silence) + sound.encode(None))
            for i, image in enumerate(images):
                planar = image.shape[2] == 3 and "colorspace" in (tags or {})  # then the channels are Y, Cb and Cr
                array = np.ascontiguousarray(image.transpose(2, 0, 1) if planar else image)
                picture = av.VideoFrame.from_ndarray(array, "yuv444p" if planar else "rgb24")
                if planar:
                    picture.colorspace, picture.color_range = tags["colorspace"], tags["color_range"]
                picture.pts, picture.time_base = times_ms[i] if times_ms else 40 * i, Fraction(1, 1000)
                container.mux(stream.encode(picture))
            container.mux(stream.encode(None))
        return tmp_path / name

    return make
