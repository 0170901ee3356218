"""Whether a heat map lies on the lesions."""

from typing import Any

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from bench.lesions import MAP_SIZE
from bench.stats.estimate import Estimate
from bench.stats.inputs import Floats, Ints
from bench.stats.proportions import Denominator
from bench.stats.resampling import image_weights, percentile_interval

_TOLERANCE = 15  # pixels of a lesion map, as is usual in the pointing game
_BLOB_SIGMA = 0.25  # of the side
_FIGURES = ("pointing", "heat_on_lesions")


def localisation(grids: Floats, control: Floats, lesions: Floats, unit: Ints) -> dict[str, Any]:
    """Grad-CAM beside its two baselines, with differences paired by image.

    Grids are (images, branches, rows, columns). `lesions` is (images, 224, 224): each pixel's
    share of lesion. Every image must show one.
    """
    bell = np.exp(-0.5 * (np.linspace(-0.5, 0.5, MAP_SIZE) / _BLOB_SIGMA) ** 2)
    ours = _scores(grids.sum(axis=1), lesions)
    baselines = {
        "centre_blob": _scores(np.array([np.outer(bell, bell)] * len(lesions)), lesions),
        "shuffled_weights": _scores(control.sum(axis=1), lesions),
    }
    weights = image_weights(unit)

    def means(scores: Floats) -> dict[str, Estimate]:
        replicates = weights @ scores / weights.sum(axis=1, keepdims=True)
        return {
            name: Estimate(float(scores[:, at].mean()), percentile_interval(replicates[:, at]))
            for at, name in enumerate(_FIGURES)
        }

    def shares(scores: Floats) -> dict[str, Estimate]:
        """Pointing is often near 1, where the bootstrap's interval is too narrow."""
        hits = scores[:, 0]
        images = Denominator(len(unit), len(np.unique(unit)))
        interval = images.interval(hits.mean(), lambda: weights @ hits / weights.sum(axis=1))
        return means(scores) | {"pointing": Estimate(float(hits.mean()), interval)}

    return {
        "n": len(lesions),
        "empty_maps": int((~grids.any(axis=(1, 2, 3))).sum()),
        "lesion_share": float(lesions.mean()),
        "grad_cam": shares(ours),
        "branches": [shares(_scores(branch, lesions)) for branch in grids.swapaxes(0, 1)],
        **{name: shares(scores) for name, scores in baselines.items()},
        **{f"over_{name}": means(ours - scores) for name, scores in baselines.items()},
    }


def _scores(grids: Floats, lesions: Floats) -> Floats:
    """(images, 2). A map without heat is an even one, and equal peaks share the pointing."""
    scores = []
    for grid, lesion in zip(grids, lesions, strict=True):
        heat = cv2.resize(grid, (MAP_SIZE, MAP_SIZE)) if grid.any() else np.ones_like(lesion)
        near = distance_transform_edt(lesion == 0) <= _TOLERANCE
        scores.append((near[heat == heat.max()].mean(), (heat * lesion).sum() / heat.sum()))
    return np.array(scores)
