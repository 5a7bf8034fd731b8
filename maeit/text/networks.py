"""Where RapidOCR's networks lie. Its own code is never imported: that is slow, and can download models."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

DETECTION, RECOGNITION = "PP-OCRv6_det_small", "PP-OCRv6_rec_small"


@cache
def rapidocr_network(name: str) -> Path:
    return Path(str(distribution("rapidocr").locate_file(f"rapidocr/models/{name}.onnx")))
