"""Finding the part of a photograph that shows the retina."""

import cv2
import numpy as np

from bench.imaging.decode import Pixels

_WORKING_SIZE = 256
_SMALLEST_SHARE = 0.1
_WHITE = 240


def field_of_view(image: Pixels) -> Pixels:
    """A mask of the retina, 255 inside, on a square grid that covers the whole frame.

    Where no retina stands out from the border, the mask is the whole frame.
    """
    small = cv2.resize(image, (_WORKING_SIZE, _WORKING_SIZE), interpolation=cv2.INTER_AREA)
    # Red, because the retina is brightest in it. A border may be dark blue, or white.
    red = np.where(small[..., 2] < _WHITE, small[..., 0], 0)
    border, retina = np.percentile(red, [2, 75])
    if border > 0.4 * retina:
        border = 0  # the photograph has none
    lit = (red > border + max(4, 0.1 * (retina - border))).astype(np.uint8)
    lit = cv2.morphologyEx(lit, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    regions, _ = cv2.findContours(lit, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    mask = np.zeros(red.shape, np.uint8)
    if regions:
        # The hull closes over shadows at the rim.
        cv2.fillConvexPoly(mask, cv2.convexHull(max(regions, key=cv2.contourArea)), 255)
    if np.count_nonzero(mask) < _SMALLEST_SHARE * mask.size:
        mask[:] = 255
    return mask
