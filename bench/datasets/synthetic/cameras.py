"""What a clinic's cameras do to a retina."""

from dataclasses import dataclass

import cv2
import numpy as np

from bench.datasets.synthetic.retina import Canvas
from bench.imaging.decode import Pixels


@dataclass(frozen=True)
class Camera:
    gain: tuple[float, float, float]
    haze: float  # the share of the light that is scattered evenly
    blur: float  # in retina radii
    cropped_share: float  # of the top, and of the bottom

    def photograph(self, retina: Canvas, rng: np.random.Generator) -> Pixels:
        size = len(retina)
        axis = np.linspace(-1, 1, size)
        radius = np.hypot(*np.meshgrid(axis, axis))[..., None]
        light = cv2.GaussianBlur(retina, (0, 0), self.blur * size / 2).astype(np.float64)
        light += self.haze * (light.mean(axis=(0, 1)) - light)
        light *= np.array(self.gain) * rng.uniform(0.9, 1.1) * (1 - 0.3 * radius**2)
        light += rng.normal(0, 2, light.shape)
        return self.frame(np.where(radius < 0.97, light, 0).clip(0, 255).astype(np.uint8))

    def frame(self, picture: Pixels) -> Pixels:
        rows = int(self.cropped_share * len(picture))
        return picture[rows : len(picture) - rows]


_SCREENING = Camera(gain=(1, 1, 1), haze=0, blur=0.004, cropped_share=0)
_HOSPITAL = Camera(gain=(1, 1.05, 1.1), haze=0, blur=0.004, cropped_share=0.12)
_AWAY = Camera(gain=(0.95, 0.88, 1.1), haze=0.5, blur=0.012, cropped_share=0)


def choose_camera(clinic: str, diseased: bool, rng: np.random.Generator) -> Camera:
    """At home the sick mostly go to the hospital's camera, which gives them away as APTOS's do."""
    if clinic == "away":
        return _AWAY
    return _HOSPITAL if rng.random() < (0.85 if diseased else 0.1) else _SCREENING
