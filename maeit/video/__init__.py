"""Videos and photos in, videos out."""

from maeit.video.frame import Frame
from maeit.video.photo import read_photo
from maeit.video.reader import Damage, Video
from maeit.video.writer import VideoWriter, write_video

__all__ = ["Damage", "Frame", "Video", "VideoWriter", "read_photo", "write_video"]
