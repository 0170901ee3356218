"""Painting a retina, as an ideal camera would see it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.datasets.synthetic.lesions import Lesion
from bench.imaging.decode import Pixels

Canvas = NDArray[np.float32]  # (size, size, 3), RGB from 0 to 255; the retina fills the square

_BACKGROUND = (190, 95, 45)
_MACULA = (135, 55, 25)
_DISC = (250, 205, 130)
_VESSEL = (140, 45, 28)
_LESION_COLOURS = {
    "MA": (85, 10, 10),
    "HE": (95, 18, 14),
    "EX": (252, 232, 110),
    "SE": (235, 205, 175),
}
_LESION_VISIBILITY = (0.25, 0.75)
_SUBPIXEL_BITS = 4


def paint_retina(
    size: int, right_eye: bool, lesions: list[Lesion], rng: np.random.Generator
) -> tuple[Canvas, dict[str, Pixels]]:
    """The picture, and a mask for each kind of lesion in it."""
    mottling = cv2.resize(
        rng.normal(1, 0.04, (12, 12)), (size, size), interpolation=cv2.INTER_CUBIC
    )
    canvas = (mottling[..., None] * _BACKGROUND * rng.normal(1, 0.05, 3)).astype(np.float32)
    disc = complex((0.55 if right_eye else -0.55) + rng.normal(0, 0.05), rng.normal(0, 0.07))
    _lay(canvas, _spots(size, [(-0.1 * disc, 0.13)]), _MACULA, softness=0.07)
    _lay(canvas, _spots(size, [(disc, 0.13)]), _DISC, softness=0.02)
    _lay(canvas, _vessels(size, disc, rng), _VESSEL, softness=0.006)

    masks = {}
    visibility = rng.uniform(*_LESION_VISIBILITY)
    for kind, colour in _LESION_COLOURS.items():
        spots = [(complex(x.x, x.y), x.radius) for x in lesions if x.kind == kind]
        if spots:
            layer = _spots(size, spots)
            _lay(
                canvas,
                (visibility * layer).astype(np.uint8),
                colour,
                softness=0.02 if kind == "SE" else 0.004,
            )
            masks[kind] = np.where(layer > 127, 255, 0).astype(np.uint8)
    return canvas, masks


def _lay(canvas: Canvas, layer: Pixels, colour: tuple[int, int, int], softness: float) -> None:
    opacity = cv2.GaussianBlur(layer.astype(np.float32) / 255, (0, 0), softness * len(layer) / 2)
    canvas += opacity[..., None] * (np.array(colour, np.float32) - canvas)


def _spots(size: int, spots: list[tuple[complex, float]]) -> Pixels:
    layer = np.zeros((size, size), np.uint8)
    for centre, radius in spots:
        scaled = round(radius * size / 2 * 2**_SUBPIXEL_BITS)
        cv2.circle(layer, _point(centre, size), scaled, 255, cv2.FILLED, shift=_SUBPIXEL_BITS)
    return layer


def _vessels(size: int, disc: complex, rng: np.random.Generator) -> Pixels:
    """Random walks from the disc, which fork and thin as they go."""
    layer = np.zeros((size, size), np.uint8)
    growing = [(disc, heading, 0.02) for heading in np.arange(6) + rng.uniform(0, 1, 6)]
    while growing:
        at, heading, width = growing.pop()
        bend = rng.normal(0, 0.08)
        for _ in range(rng.integers(5, 9)):
            heading += bend + rng.normal(0, 0.15)
            start, at = at, at + 0.07 * np.exp(1j * heading)
            ends, thickness = (
                (_point(start, size), _point(at, size)),
                max(1, round(width * size / 2)),
            )
            cv2.line(layer, *ends, min(255, 14_000 * width), thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
        if width > 0.012 and abs(at) < 1:
            growing += [(at, heading + turn, 0.7 * width) for turn in (-0.45, 0.45)]
    return layer


def _point(at: complex, size: int) -> tuple[int, int]:
    scaled = (at + 1 + 1j) * size / 2 * 2**_SUBPIXEL_BITS
    return round(scaled.real), round(scaled.imag)
