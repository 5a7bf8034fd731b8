"""Other views of a line that is hard to read: sharpened, parted from its ground, or stood upright."""

import cv2
import numpy as np

from maeit.arrays import Array, Image
from maeit.geometry import size_of

GENTLE, STRONG = (1.1, 0.025), (1.25, 0.004)
"""For `deblurred`: a factor on the measured blur, which thin strokes understate, and the noise's share of the power."""
_PROBE_PX = 1.5  # the blur that is added to measure the blur that is there
_MOST_BLUR_PX = 4.0
_RELIEF_PX = 10  # anything broader is shading
_SLANTS = np.linspace(-0.6, 0.6, 13)  # sideways per upwards; italics have about 0.2


def blur_px(line: Image) -> float:
    """The Gaussian blur's sigma, from how little the sharpest edges lose when they are blurred again."""
    grey = cv2.GaussianBlur(_along_main_colour(line), (0, 0), _PROBE_PX / 2)  # or noise would pass for edges
    slope, softer = _slope(grey), _slope(cv2.GaussianBlur(grey, (0, 0), _PROBE_PX))
    edges = slope >= np.percentile(slope, 95)
    loss = (slope[edges].sum() + 1e-6) / (softer[edges].sum() + 1e-6)
    variance = _PROBE_PX**2 / max(loss**2 - 1, 1e-3) - (_PROBE_PX / 2) ** 2
    return float(np.sqrt(np.clip(variance, 0, _MOST_BLUR_PX**2)))


def deblurred(line: Image, more: float, noise: float) -> Image:
    """See `GENTLE`."""
    return wiener(line, more * blur_px(line), noise)


def wiener(line: Image, sigma_px: float, noise: float) -> Image:
    """Undoes a Gaussian blur, in the brightness alone: cameras keep too little of the colour."""
    rim = 16  # mirrored, or the filter rings from the far edge
    grey = cv2.cvtColor(line, cv2.COLOR_RGB2GRAY).astype(np.float32)
    padded = np.pad(grey, rim, "symmetric")
    cycles = np.fft.fftfreq(padded.shape[0])[:, None] ** 2 + np.fft.rfftfreq(padded.shape[1]) ** 2
    blur = np.exp(-2 * np.pi**2 * sigma_px**2 * cycles)
    sharp = np.fft.irfft2(np.fft.rfft2(padded) * blur * (1 + noise) / (blur**2 + noise), padded.shape)
    return (line + (sharp[rim:-rim, rim:-rim] - grey)[..., None]).round().clip(0, 255).astype(np.uint8)


def full_range(picture: Array) -> Image:
    low, high = np.percentile(picture, (1, 99))
    stretched = ((picture - low) * (255 / max(high - low, 8))).clip(0, 255).astype(np.uint8)
    return stretched if picture.ndim == 3 else cv2.cvtColor(stretched, cv2.COLOR_GRAY2RGB)


def contrast(line: Image) -> float:
    """From ground to ink in grey levels, without the shading along the line."""
    grey = _along_main_colour(line) / np.sqrt(3)
    return float(np.percentile(np.abs(grey - np.median(grey, 0)), 98))


def ink(line: Array) -> Array:
    """The text dark on a light ground, whatever their colours. The ground is what the border is nearer to."""
    grey = _along_main_colour(line)
    return grey if np.concatenate([grey[0], grey[-1]]).mean() > grey.mean() else -grey


def evenly_lit(grey: Array) -> Array:
    """Without shading, and with faint stretches as strong as the rest."""
    reach = grey.shape[0] / 3
    detail = grey - cv2.GaussianBlur(grey, (0, 0), reach)
    strength = np.sqrt(cv2.GaussianBlur(np.square(detail).mean(0, keepdims=True), (0, 0), reach))
    return detail / (strength + 0.3 * strength.mean() + 1e-3)


def slant(line: Image) -> float:
    """How far the strokes lean to the right: the shear that, undone, lines their edges up best."""
    edges = np.abs(cv2.Sobel(_along_main_colour(line), cv2.CV_32F, 1, 0))
    return float(max(_SLANTS, key=lambda lean: np.square(unslanted(edges, lean).sum(0)).sum()))


def unslanted(line: Array, lean: float) -> Array:
    shear = np.array([[1, lean, -lean * (line.shape[0] - 1) / 2], [0, 1, 0]])
    return cv2.warpAffine(line, shear, size_of(line), borderMode=cv2.BORDER_REPLICATE)


def _along_main_colour(line: Array) -> Array:
    """Grey, along the line through the colours of the text and of its ground."""
    colours = line.reshape(-1, 3).astype(np.float32)
    axis = np.linalg.eigh(np.cov(colours.T))[1][:, -1]
    return (colours @ axis).reshape(line.shape[:2]).astype(np.float32)


def _slope(grey: Array) -> Array:
    return np.hypot(*np.gradient(grey))


def relief(image: Image) -> Image:
    """A whole picture in grey, with faint marks on metal or rubber made as strong as print."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = grey - cv2.GaussianBlur(grey, (0, 0), _RELIEF_PX)
    strength = np.sqrt(cv2.GaussianBlur(np.square(detail), (0, 0), 2 * _RELIEF_PX))
    even = 128 + 50 * detail / (strength + 0.3 * strength.mean() + 0.5)
    return cv2.cvtColor(even.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)
