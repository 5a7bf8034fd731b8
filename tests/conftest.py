from pathlib import Path

import pytest
from hypothesis import settings

import maeit
from maeit.evaluation import load_labels
from maeit.video import Video, write_video

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SAMPLE = Path(__file__).parents[1] / "datasets" / "sample"


@pytest.fixture(scope="session")
def sample():
    return SAMPLE / "sample.mp4"


@pytest.fixture(scope="session")
def sample_labels():
    return load_labels(SAMPLE / "sample.json")


@pytest.fixture(scope="session")
def sample_case(sample):
    return maeit.extract(sample)


@pytest.fixture(scope="session")
def sample_frames(sample):
    with Video(sample) as video:
        return [(frame.time_s, frame.rgb()) for frame in video]


@pytest.fixture
def film(tmp_path):
    """Writes (time, picture) pairs as a video."""

    def write(frames, name="clip.mp4"):
        height, width = frames[0][1].shape[:2]
        with write_video(tmp_path / name, (width, height), 30, crf=20) as writer:
            for time_s, image in frames:
                writer.add(image, time_s)
        return tmp_path / name

    return write


@pytest.fixture
def first_swipe(sample_frames, film):
    """A short recording with one gesture."""
    return film(sample_frames[:70])
