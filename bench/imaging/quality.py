"""A screen for photographs that are blurred, cut off or badly exposed."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.imaging.decode import Photograph, Pixels
from bench.imaging.field_of_view import field_of_view

QUALITY = np.dtype([(name, np.float32) for name in ("field", "detail", "dark", "bright")])

# The retina is measured at one small diameter, so that a file's size does not decide.
_DIAMETER = 224
_RIM = 9
_DARK, _BRIGHT = 20, 235  # of the green channel

# The first that applies is the reason given for excluding a photograph.
FAULTS: dict[str, Callable[[NDArray[Any]], bool]] = {
    "no field of view": lambda measured: np.isnan(measured["field"]).item(),
    "field loss": lambda measured: measured["field"].item() < 0.65,
    "blurred": lambda measured: measured["detail"].item() < 0.012,
    "underexposed": lambda measured: measured["dark"].item() > 0.25,
    "overexposed": lambda measured: measured["bright"].item() > 0.05,
}


def measure_quality(image: Pixels) -> NDArray[Any]:
    """One record of QUALITY. Its field is NaN where no field of view is found."""
    mask = field_of_view(image)
    height, width = image.shape[:2]
    scale = _DIAMETER / max(np.array(cv2.boundingRect(mask)[2:]) / len(mask) * (width, height))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    green = cv2.resize(image[..., 1], size, interpolation=cv2.INTER_AREA).astype(np.float32)
    lit = (cv2.resize(mask, size) > 127).astype(np.uint8)
    core = cv2.erode(lit, np.ones((_RIM, _RIM), np.uint8)) > 0
    inside = core if core.any() else np.ones_like(core)

    # Vessels' contrast: the strongest tenth of the fine detail, relative to the light there.
    fine, coarse = (cv2.GaussianBlur(green, (0, 0), sigma) for sigma in (0.7, 1.5))
    detail = np.percentile((abs(fine - coarse) / (coarse + _DARK))[inside], 90)
    field = np.nan if mask.all() else lit.sum() / (np.pi * _DIAMETER**2 / 4)
    exposure = (green[inside] < _DARK).mean(), (green[inside] > _BRIGHT).mean()
    return np.array((field, detail, *exposure), QUALITY)


def quality_flags(quality: NDArray[Any]) -> list[str]:
    """What is wrong with one photograph."""
    return [fault for fault, applies in FAULTS.items() if applies(quality)]


def screen(photograph: Photograph) -> list[str]:
    return quality_flags(measure_quality(photograph.reduced()))
