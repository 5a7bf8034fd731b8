import numpy as np
import pytest

from maeit.errors import InputError
from maeit.video import Video, write_video

ORANGE = np.full((33, 47, 3), (230, 120, 40), np.uint8)


@pytest.mark.parametrize("times_s", [[0, 0.033, 0.05, 0.4, 0.401, 1.5], [i / 30 for i in range(40)]])
def test_a_written_video_keeps_times_and_colours_and_pads_odd_sides(tmp_path, times_s):
    with write_video(tmp_path / "out.mp4", (47, 33), 30, threads=1) as writer:
        for time_s in times_s:
            writer.add(ORANGE, time_s)
    video = Video(tmp_path / "out.mp4")
    frames = list(video)
    assert [frame.time_s for frame in frames] == pytest.approx(times_s, abs=1e-4)
    assert (video.size, video.damage) == ((48, 34), None)
    assert frames[-1].rgb()[-1, -1] == pytest.approx([230, 120, 40], abs=4)


@pytest.mark.parametrize(("image", "time_s"), [(ORANGE, 0), (ORANGE[1:], 1)])
def test_a_failed_video_leaves_the_old_file_alone(tmp_path, image, time_s):
    path = tmp_path / "out.mp4"
    path.write_text("old")
    with pytest.raises(ValueError), write_video(path, (47, 33), 30) as writer:
        writer.add(ORANGE, 0)
        writer.add(image, time_s)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_missing_folder_is_reported_before_any_frame(tmp_path):
    with pytest.raises(InputError, match="does not exist"), write_video(tmp_path / "no" / "out.mp4", (16, 16), 30):
        pytest.fail("the block ran")
