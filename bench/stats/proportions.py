"""Shares of images, such as sensitivity, with intervals that hold near 0 and 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from bench.stats.agreement import ratio
from bench.stats.estimate import ALPHA, Estimate
from bench.stats.inputs import Bools, Floats, Ints
from bench.stats.resampling import Measure, bootstrap


def clopper_pearson(hits: float, trials: float) -> tuple[float, float]:
    misses = trials - hits
    low = betaincinv(hits, misses + 1, ALPHA / 2) if hits > 0 else 0.0
    high = betaincinv(hits + 1, misses, 1 - ALPHA / 2) if misses > 0 else 1.0
    return float(low), float(high)


def share_measure(hit: Bools, among: Bools, if_undefined: str) -> Measure:
    """The share of the images in `among` that are hits."""
    measure = Measure(
        hit.astype(np.int64), 2, lambda counts: ratio(counts[..., 1], counts.sum(-1)), if_undefined
    )
    return measure.without(~among)


@dataclass(frozen=True)
class Denominator:
    """The images that a share is taken of, and the units that they come from."""

    images: int
    units: int

    @classmethod
    def of(cls, measure: Measure, unit: Ints) -> "Denominator":
        return cls(int(measure.counted.sum()), len(np.unique(unit[measure.counted])))

    def interval(self, value: float, resample: Callable[[], Floats]) -> tuple[float, float]:
        """Clopper-Pearson's.

        Two eyes of one patient tell less than two strangers' eyes do. Where units repeat, the
        number of trials is the effective one that the bootstrap gives (Korn and Graubard's method).
        """
        trials = float(self.units)
        if self.units < self.images and (variance := np.nanvar(resample())) > 1e-12:
            trials = min(self.images, value * (1 - value) / float(variance))
        return clopper_pearson(value * trials, trials)


def share(hit: Bools, among: Bools, unit: Ints, if_undefined: str) -> Estimate:
    measure = share_measure(hit, among, if_undefined)
    if np.isnan(value := measure.value):
        return Estimate.undefined(if_undefined)
    interval = Denominator.of(measure, unit).interval(value, lambda: bootstrap(measure, unit))
    return Estimate(value, interval)
