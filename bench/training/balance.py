"""Drawing training images so that the camera says less about the grade."""

import numpy as np
from numpy.typing import NDArray

from bench.stats.cameras import camera_groups
from bench.stats.inputs import Floats, Ints


def balanced_shares(outlines: NDArray[np.uint8], grades: Ints, strength: float) -> Floats:
    """Each image's share of an epoch: its cell's size to the power of minus `strength`.

    A cell is one camera group's healthy eyes, or its diseased ones.
    """
    cells = 2 * camera_groups(outlines, outlines) + (grades > 0)
    weights = np.bincount(cells)[cells].astype(np.float64) ** -strength
    return np.asarray(weights / weights.sum(), np.float64)


def draw_evenly(shares: Floats, rng: np.random.Generator) -> Ints:
    """As many rows as there are, each drawn as often as its share says, to within one."""
    marks = (np.arange(len(shares)) + rng.random()) / len(shares)
    return np.searchsorted(shares.cumsum()[:-1], marks, side="right")
