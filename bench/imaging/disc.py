"""The retina as a whole disc, whatever the camera cut off it and however the file was squashed."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.imaging.decode import Pixels
from bench.imaging.field_of_view import field_of_view

_STRAIGHT = 2  # an outline this near its bounding box may be the frame's edge, and not the rim
_FEWEST_POINTS = 24
_MOST_CUT_OFF = 1.7  # the disc's axes, over those of the part that shows


@dataclass(frozen=True)
class Disc:
    """The box around the rim's ellipse, in shares of the frame. It may reach outside the frame."""

    left: float
    top: float
    width: float
    height: float

    @classmethod
    def of(cls, image: Pixels) -> "Disc":
        """Where too little of the rim shows, the box is that of the field of view."""
        mask = field_of_view(image)
        corner, extent = np.reshape(cv2.boundingRect(mask), (2, 2))
        outline = np.concatenate(cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0])
        points = outline[:, 0] + 0.5 - (corner + extent / 2)
        rim = points[(abs(points) < extent / 2 - _STRAIGHT).all(axis=1)]
        if len(rim) >= _FEWEST_POINTS:
            # An upright ellipse: a x² + b y² + c x + d y = 1.
            terms = np.linalg.lstsq(np.hstack([rim**2, rim]), np.ones(len(rim)))[0]
            squares, linear = terms.reshape(2, 2)
            if (squares > 0).all():
                centre = -linear / (2 * squares)
                axes = 2 * np.sqrt((1 + squares @ centre**2) / squares) + 1
                if (axes < _MOST_CUT_OFF * extent).all():
                    corner, extent = corner + centre + (extent - axes) / 2, axes
        return cls(*corner / len(mask), *extent / len(mask))

    def cut(self, image: Pixels) -> Pixels:
        """Black where the box is outside the frame."""
        height, width = image.shape[:2]
        left, top = round(self.left * width), round(self.top * height)
        size = max(1, round(self.width * width)), max(1, round(self.height * height))
        shift = np.array([[1, 0, -left], [0, 1, -top]], np.float64)
        return np.asarray(cv2.warpAffine(image, shift, size, flags=cv2.INTER_NEAREST), np.uint8)

    def put_back(self, grid: NDArray[np.float64]) -> NDArray[np.float64]:
        """A square grid over the disc, as one twice as fine over the whole frame."""
        centres = (np.arange(2 * len(grid)) + 0.5) / (2 * len(grid))
        x, y = np.meshgrid((centres - self.left) / self.width, (centres - self.top) / self.height)
        across, down = (np.asarray(share * len(grid) - 0.5, np.float32) for share in (x, y))
        values = cv2.remap(grid, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.where(np.hypot(x - 0.5, y - 0.5) <= 0.5, values, 0)
