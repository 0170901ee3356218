"""The bootstrap, over patients where they are known.

Every resampled figure here depends only on how many images fall in each of some categories. So
a resample is a vector of counts, thousands are one matrix product, and no loop runs in Python.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bench.stats.estimate import ALPHA, Estimate
from bench.stats.inputs import Bools, Floats, Ints

RESAMPLES = 10_000
FEWER_RESAMPLES = 2_000  # for figures that cost more

_CELLS_AT_ONCE = 250_000  # bounds memory, and stays in the cache
_UNITS_PER_KIND = 12  # drawing a kind's count costs as much as drawing this many units
_LEFT_OUT = -1


@dataclass(frozen=True)
class Measure:
    """A figure that follows from the number of images in each category."""

    category: Ints  # for each image
    categories: int
    of_counts: Callable[[Floats], Floats]  # (..., categories) to (...)
    if_undefined: str
    resamples: int = RESAMPLES

    @property
    def counted(self) -> Bools:
        return np.not_equal(self.category, _LEFT_OUT)

    @property
    def value(self) -> float:
        counts = np.bincount(self.category[self.counted], minlength=self.categories)
        return float(self.of_counts(counts.astype(np.float64)))

    def without(self, images: Bools) -> "Measure":
        return replace(self, category=np.where(images, _LEFT_OUT, self.category))

    def tallies(self, unit: Ints) -> csr_array:
        """The counts unit by unit: (categories, units)."""
        kept = self.counted
        cells = (self.category[kept], unit[kept])
        return csr_array((np.ones(kept.sum()), cells), shape=(self.categories, unit.max() + 1))


def bootstrap(measure: Measure, unit: Ints) -> Floats:
    """The measure in each resample of the units."""
    rng = np.random.default_rng(0)
    tallies = measure.tallies(unit)
    units = tallies.shape[1]
    # Units with the same tallies are interchangeable. When there are few kinds, drawing how many
    # of each kind is the same bootstrap, at a cost that does not grow with the cohort.
    signature = rng.random(measure.categories) @ tallies
    _, examples, sizes = np.unique(signature, return_index=True, return_counts=True)
    if len(sizes) * _UNITS_PER_KIND > units:
        return _replicates(measure, tallies, _draws(units, measure.resamples, rng))
    draws = (
        rng.multinomial(units, sizes / units, count).T
        for count in _chunks(measure.resamples, len(sizes))
    )
    return _replicates(measure, tallies[:, examples], draws)


class SharedResamples:
    """One set of resamples of a cohort, so that differences between measures are paired."""

    def __init__(self, unit: Ints, seed: int) -> None:
        self._unit = unit
        draws = _draws(int(unit.max()) + 1, RESAMPLES, np.random.default_rng(seed))
        self._draws = [chunk.astype(np.uint8) for chunk in draws]

    def bootstrap(self, measure: Measure) -> Floats:
        chunks = -(-measure.resamples // self._draws[0].shape[1])
        replicates = _replicates(measure, measure.tallies(self._unit), iter(self._draws[:chunks]))
        return replicates[: measure.resamples]


def estimate(measure: Measure, unit: Ints) -> Estimate:
    """The measure with its percentile interval."""
    if np.isnan(value := measure.value):
        return Estimate.undefined(measure.if_undefined)
    return Estimate(value, percentile_interval(bootstrap(measure, unit)))


def image_weights(unit: Ints) -> Ints:
    """(resamples, images): how often each resample of the units draws each image."""
    draws = _draws(int(unit.max()) + 1, FEWER_RESAMPLES, np.random.default_rng(0))
    return np.hstack([*draws])[unit].T


def percentile_interval(replicates: Floats) -> tuple[float, float] | None:
    """The 95% interval of the resamples in which the figure is defined."""
    defined = replicates[~np.isnan(replicates)]
    if not len(defined):
        return None
    low, high = np.quantile(defined, [ALPHA / 2, 1 - ALPHA / 2])
    return float(low), float(high)


def _replicates(
    measure: Measure, tallies: csr_array, draws: Iterator[NDArray[np.integer]]
) -> Floats:
    return np.concatenate([measure.of_counts((tallies @ chunk).T) for chunk in draws])


def _draws(units: int, resamples: int, rng: np.random.Generator) -> Iterator[Ints]:
    """How often each resample draws each unit, in chunks of (units, some resamples)."""
    for count in _chunks(resamples, units):
        cells = rng.integers(units, size=(units, count)) * count + np.arange(count)
        yield np.bincount(cells.ravel(), minlength=units * count).reshape(units, count)


def _chunks(resamples: int, width: int) -> Iterator[int]:
    size = max(16, _CELLS_AT_ONCE // width)
    return (min(size, resamples - start) for start in range(0, resamples, size))
