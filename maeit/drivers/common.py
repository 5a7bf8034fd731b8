"""What the software drivers share."""

import base64
import binascii
import io
import re

import numpy as np

from maeit.arrays import Image
from maeit.errors import InputError, RigError
from maeit.photo import open_photo

MM_PER_DP = 25.4 / 160  # nominal; an iOS point and a phone browser's pixel are about the same


def decode_screenshot(data: object, sender: str) -> Image:
    """A picture that came as Base64."""
    try:
        content = base64.b64decode(data if isinstance(data, str) else "")
        return np.array(open_photo(io.BytesIO(content), "it").convert("RGB"))
    except (binascii.Error, ValueError, InputError) as error:
        raise RigError(f"{sender} sent a screenshot that is no picture.") from error


def without_password(text: str) -> str:
    """The text with the user and the password taken out of any URL in it."""
    return re.sub(r"(?<=://)\S*@", "", text)
