"""Videos in and out."""

from maeit.video.frame import Frame
from maeit.video.reader import Damage, Video
from maeit.video.writer import VideoWriter, write_video

__all__ = ["Damage", "Frame", "Video", "VideoWriter", "write_video"]
