"""Reads a photo upright."""

import warnings
from typing import BinaryIO

import numpy as np
import PIL.Image
import PIL.ImageOps

from maeit.arrays import Image
from maeit.errors import InputError
from maeit.files import AnyPath, atomic, check_readable, os_errors

MAX_PHOTO_PIXELS = 120_000_000  # admits a phone's 108-megapixel mode
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "BMP", "TIFF", "GIF", "PPM")  # not all: Pillow runs Ghostscript on EPS


def read_photo(path: AnyPath) -> Image:
    """The photo as RGB, turned as its EXIF tag says."""
    check_readable(path)
    return np.array(open_photo(path, path).convert("RGB"))


def open_photo(source: AnyPath | BinaryIO, name: AnyPath) -> PIL.Image.Image:
    """Decoded and upright. Errors call it `name`."""
    too_large = InputError(f"Cannot read {name}: it has more than {MAX_PHOTO_PIXELS // 10**6} megapixels.")
    with os_errors("read", name), warnings.catch_warnings(action="ignore"):
        try:
            with PIL.Image.open(source, formats=FORMATS) as photo:
                if photo.width * photo.height > MAX_PHOTO_PIXELS:
                    raise too_large
                upright = PIL.ImageOps.exif_transpose(photo)
        except PIL.Image.DecompressionBombError as error:
            raise too_large from error
        except PIL.UnidentifiedImageError as error:
            raise InputError(f"Cannot read {name}: it is not an image ({', '.join(FORMATS)}).") from error
        except (SyntaxError, ValueError) as error:
            raise InputError(f"Cannot read {name}: the image is damaged ({error}).") from error
    if upright.mode.startswith("I"):  # 16-bit grey, which Pillow would clip rather than scale
        return PIL.Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
    return upright


def write_photo(path: AnyPath, image: Image) -> None:
    """In the format that the name's ending says."""
    with atomic(path) as draft:
        PIL.Image.fromarray(image).save(draft)
