"""Maps HLG and PQ pictures to the look of an ordinary sRGB one."""

from functools import cache

import cv2
import numpy as np

from maeit.arrays import Array, Image

PQ, HLG = 16, 18  # transfer characteristics, as ITU-T H.273 numbers them
PEAK_NITS = 1000  # HLG's nominal display; brighter PQ is clipped
WHITE_NITS = 100  # the white of SDR material
KNEE = 0.6  # share of white above which light is compressed, so that a bright screen keeps its content
BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
_LEVELS = 65535


def to_sdr(image: Image, transfer: int) -> Image:
    """`image` holds BT.2020 RGB signal values of the given transfer."""
    light = cv2.transform(cv2.LUT(image, _signal_to_light(transfer)), BT2020_TO_BT709)
    return _light_to_sdr().take(light)


@cache
def _signal_to_light(transfer: int) -> Array:
    """The EOTFs of ITU-R BT.2100, with HLG's system gamma applied per channel."""
    signal = np.linspace(0, 1, 256)
    if transfer == HLG:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = PEAK_NITS * scene**1.2
    else:
        root = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    return np.rint(np.minimum(nits / PEAK_NITS, 1) * _LEVELS).astype(np.uint16)


@cache
def _light_to_sdr() -> Array:
    light = np.linspace(0, PEAK_NITS / WHITE_NITS, _LEVELS + 1)
    over = np.maximum(light - KNEE, 0)
    compressed = np.minimum(light, KNEE) + (1 - KNEE) * over / (over + 1 - KNEE)
    return np.rint(255 * compressed ** (1 / 2.4)).astype(np.uint8)
