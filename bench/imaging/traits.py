"""What the audits need to know of a photograph, measured in one pass."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.imaging.decode import Pixels
from bench.imaging.field_of_view import field_of_view

FINGERPRINT_SIZE = 128
THUMBNAIL_SIZE = 96
OUTLINE_SIZE = 16
CHARACTERISTICS = ("field_of_view", "grey_mean", "grey_sd", "sharpness")

TRAITS = np.dtype(
    [
        ("fingerprint", np.int8, (FINGERPRINT_SIZE, FINGERPRINT_SIZE)),
        ("thumbnail", np.uint8, (THUMBNAIL_SIZE, THUMBNAIL_SIZE)),
        ("outline", np.uint8, (OUTLINE_SIZE, OUTLINE_SIZE)),
        *((name, np.float32) for name in CHARACTERISTICS),
    ]
)

_CHARACTERISTICS_SIZE = 512
_RIM_WIDTH = 6
_DETAIL_SIGMAS = (0.8, 2.0)
_CLIP_IN_MEDIANS = 2.5


def traits(image: Pixels) -> NDArray[Any]:
    """One record of TRAITS."""
    mask = field_of_view(image)
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    thumbnail, outline = _shrink(grey, THUMBNAIL_SIZE), _shrink(mask, OUTLINE_SIZE)
    return np.array((fingerprint(grey, mask), thumbnail, outline, *_measure(grey, mask)), TRAITS)


def fingerprint(grey: NDArray[Any], mask: Pixels) -> NDArray[np.int8]:
    """The retina's fine detail, mostly its vessels, with the frame and the rim taken away.

    The rim is the strongest edge in a photograph, and every photograph from one camera shares it.
    """
    left, top, width, height = cv2.boundingRect(mask)
    rows, columns = np.array(grey.shape) / mask.shape
    retina = grey[
        int(top * rows) : int(np.ceil((top + height) * rows)),
        int(left * columns) : int(np.ceil((left + width) * columns)),
    ]
    # Grey, not green: JPEG keeps the detail of brightness and smears that of colour.
    small = _shrink(retina, FINGERPRINT_SIZE).astype(np.float32)
    lit = _shrink(mask[top : top + height, left : left + width], FINGERPRINT_SIZE)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * _RIM_WIDTH + 1,) * 2)
    inside = cv2.erode(lit, disc, borderType=cv2.BORDER_CONSTANT, borderValue=0) == 255

    # A band-pass: the finest scale goes too, since resizing and recompression rewrite it.
    fine, coarse = (cv2.GaussianBlur(small, (0, 0), sigma) for sigma in _DETAIL_SIGMAS)
    detail = np.where(inside, fine - coarse, 0)
    # Clipping keeps the disc, or one bright reflection, from outvoting the vessels.
    limit = _CLIP_IN_MEDIANS * np.median(abs(detail[inside])) if inside.any() else 0
    if limit < 1e-3:
        return np.zeros(detail.shape, np.int8)
    return np.asarray(np.rint(127 * np.clip(detail / limit, -1, 1)), np.int8)


def _measure(grey: NDArray[Any], mask: Pixels) -> tuple[float, ...]:
    """The external-validation paper's image characteristics."""
    size = (_CHARACTERISTICS_SIZE,) * 2
    # Averaged down, or a large file's noise would pass for sharpness.
    interpolation = cv2.INTER_AREA if min(grey.shape) > size[0] else cv2.INTER_LINEAR
    grey = cv2.resize(grey, size, interpolation=interpolation)
    inside = cv2.resize(mask, size) > 127
    sharpness = cv2.Laplacian(grey, cv2.CV_32F).var()
    return tuple(map(float, (inside.mean(), grey[inside].mean(), grey[inside].std(), sharpness)))


def _shrink(channel: NDArray[Any], size: int) -> NDArray[Any]:
    return cv2.resize(channel, (size, size), interpolation=cv2.INTER_AREA)
