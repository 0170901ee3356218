"""Segmentation figures from pixel counts, with intervals that resample images or patients.

A resample is a row of weights, one for each image. So each figure is written once, for any
number of rows, and a row of ones gives the figure itself.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.lesions import THRESHOLDS, Lesion
from bench.stats.agreement import ratio
from bench.stats.estimate import Estimate
from bench.stats.inputs import Floats, Ints
from bench.stats.pixel_counts import PixelCounts
from bench.stats.resampling import image_weights, percentile_interval

AVERAGED = ("patch_dice", "image_dice", "iou", "aupr", "aupr_11")

_TENTHS = [THRESHOLDS.index(tenth / 10) for tenth in range(1, 10)]
_NO_LESION = "no image shows this lesion"
_IF_UNDEFINED = {
    "patch_dice": "no whole patch shows this lesion",
    "false_patch_share": "no whole patch is free of this lesion",
    "precision": "no pixel is predicted",
}


@dataclass(frozen=True)
class Segmented:
    """A run's counts on a cohort, and the thresholds that it chose on its held-out images."""

    counts: Mapping[Lesion, PixelCounts]
    thresholds: Mapping[Lesion, float]

    def figures(self, weights: Floats) -> dict[str, dict[str, Floats]]:
        """Each lesion's figures and their mean over the lesions, for each row of weights."""
        found: dict[str, dict[str, Floats]] = {}
        for lesion, counts in self.counts.items():
            chosen = THRESHOLDS.index(self.thresholds[lesion])
            found[lesion] = {k: v[:, chosen] for k, v in by_threshold(counts, weights).items()}
            found[lesion] |= _areas(counts, weights)
        means = {x: np.mean([each[x] for each in found.values()], axis=0) for x in AVERAGED}
        means["patch_over_image_dice"] = means["patch_dice"] - means["image_dice"]
        return found | {"mean": means}


def by_threshold(counts: PixelCounts, weights: Floats | None = None) -> dict[str, Floats]:
    """Figures as (rows of weights, thresholds), or without weights as (thresholds,)."""
    each = np.ones(len(counts.lesions)) if weights is None else weights

    def pooled(part: Ints | Floats, whole: Ints | Floats) -> Floats:
        return ratio(each @ part, each @ whole.reshape(len(whole), -1))

    true, false, area = counts.true_pixels, counts.false_pixels, counts.lesion_pixels[:, None]
    return {
        "patch_dice": pooled(counts.patch_dice_sum, counts.lesion_patches),
        "image_dice": pooled(np.nan_to_num(image_dice(counts)), np.sign(area)),
        "false_patch_share": pooled(counts.false_patches, counts.empty_patches),
        "precision": pooled(true, true + false),
        "recall": pooled(true, area),
        "iou": np.where(each @ area > 0, pooled(true, area + false), np.nan),
        "lesion_sensitivity": pooled(counts.lesions_found, counts.lesions),
        "false_regions_per_image": pooled(counts.false_regions, np.ones_like(area)),
    }


def image_dice(counts: PixelCounts) -> Floats:
    """(images, thresholds), and NaN for an image without the lesion."""
    area = counts.lesion_pixels[:, None]
    dice = ratio(2 * counts.true_pixels, counts.true_pixels + counts.false_pixels + area)
    return np.where(area > 0, dice, np.nan)


def best_threshold(counts: PixelCounts, among: Sequence[float], figure: str) -> float:
    """Of equals, the one nearest a half."""
    scores = np.nan_to_num(by_threshold(counts)[figure])
    return max(among, key=lambda x: (scores[THRESHOLDS.index(x)], -abs(x - 0.5)))


def lesion_metrics(run: Segmented, unit: Ints) -> dict[str, dict[str, Any]]:
    metrics: dict[str, dict[str, Any]] = {
        lesion: {
            "threshold": run.thresholds[lesion],
            "annotated_images": np.count_nonzero(counts.lesions),
            "lesions": counts.lesions.sum(),
            "lesion_patches": counts.lesion_patches.sum(),
        }
        for lesion, counts in run.counts.items()
    }
    for name, figures in run.figures(_with_resamples(unit)).items():
        metrics.setdefault(name, {}).update({k: _estimate(k, v) for k, v in figures.items()})
    return metrics


def mean_differences(first: Segmented, second: Segmented, unit: Ints) -> dict[str, Estimate]:
    """First minus second, paired by image."""
    weights = _with_resamples(unit)
    ahead, behind = (run.figures(weights)["mean"] for run in (first, second))
    return {name: _estimate(name, ahead[name] - behind[name]) for name in AVERAGED}


def _areas(counts: PixelCounts, weights: Floats) -> dict[str, Floats]:
    """Average precision, and the trapezoid over thresholds 0, 0.1, ..., 1 that papers report."""
    lesion, background = (
        (weights @ scores)[:, ::-1] for scores in (counts.lesion_scores, counts.background_scores)
    )
    area = lesion.sum(axis=1, keepdims=True)
    precision = np.nan_to_num(ratio(lesion.cumsum(axis=1), (lesion + background).cumsum(axis=1)))
    exact = ratio((lesion * precision).sum(axis=1), area[:, 0])

    nothing, everything = 0 * area, background.sum(axis=1, keepdims=True)
    true = np.hstack([area, weights @ counts.true_pixels[:, _TENTHS], nothing])[:, ::-1]
    false = np.hstack([everything, weights @ counts.false_pixels[:, _TENTHS], nothing])[:, ::-1]
    precision = np.nan_to_num(ratio(true, true + false), nan=1)
    return {"aupr": exact, "aupr_11": np.asarray(np.trapezoid(precision, ratio(true, area)))}


def _with_resamples(unit: Ints) -> Floats:
    return np.vstack([np.ones(len(unit)), image_weights(unit)])


def _estimate(name: str, values: Floats) -> Estimate:
    reason = _IF_UNDEFINED.get(name, _NO_LESION)
    return Estimate.of(values[0], reason, percentile_interval(values[1:]))
