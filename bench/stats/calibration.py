"""Whether probabilities mean what they say, and temperature scaling to mend them."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from bench.icdr import GRADES
from bench.stats.agreement import ratio
from bench.stats.inputs import Bools, Floats, Ints
from bench.stats.resampling import FEWER_RESAMPLES, Measure

BINS = 10

_SMALLEST_PROBABILITY = float(np.finfo(np.float64).eps)
_TEMPERATURE_RANGE = (0.05, 50.0)


@dataclass(frozen=True)
class Reliability:
    """The occupied ones of ten equal bins of predicted probability."""

    count: Ints
    predicted: Floats
    observed: Floats

    @classmethod
    def of(cls, happened: Bools, probability: Floats) -> "Reliability":
        occupied = np.unique(_bin_of(probability), return_inverse=True)[1]
        count = np.bincount(occupied)
        sums = np.bincount(occupied, probability), np.bincount(occupied, happened)
        return cls(count, sums[0] / count, sums[1] / count)

    @classmethod
    def of_top_grade(cls, truth: Ints, probabilities: Floats) -> "Reliability":
        return cls.of(probabilities.argmax(axis=1) == truth, probabilities.max(axis=1))


def expected_calibration_error(truth: Ints, probabilities: Floats) -> float:
    bins = Reliability.of_top_grade(truth, probabilities)
    return float(np.average(abs(bins.observed - bins.predicted), weights=bins.count))


def ece_measure(truth: Ints, probabilities: Floats) -> Measure:
    """For resampling, each image's confidence is the mean of a twentieth of its bin."""
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    bins = _bin_of(confidence)
    within = np.minimum((confidence * BINS - bins) * 20, 19).astype(np.int64)
    kinds, category = np.unique([bins, within, right], axis=1, return_inverse=True)
    error = kinds[2] - np.bincount(category, confidence) / np.bincount(category)
    by_bin = np.eye(BINS)[kinds[0]] * error[:, None]

    def of_counts(counts: Floats) -> Floats:
        return ratio(abs(counts @ by_bin).sum(axis=-1), counts.sum(axis=-1))

    return Measure(category, len(error), of_counts, "there are no images", FEWER_RESAMPLES)


def brier_score(truth: Ints, probabilities: Floats) -> float:
    """Squared error summed over the five grades, so from 0 to 2."""
    return float(((probabilities - np.eye(GRADES)[truth]) ** 2).sum(axis=1).mean())


def log_loss(truth: Ints, probabilities: Floats) -> float:
    return float(-_log(probabilities[np.arange(len(truth)), truth]).mean())


def with_temperature(probabilities: Floats, temperature: float) -> Floats:
    return softmax(_log(probabilities) / temperature, axis=1)


def fit_temperature(truth: Ints, probabilities: Floats) -> float:
    """The temperature with the least log loss."""

    def loss(log_temperature: float) -> float:
        return log_loss(truth, with_temperature(probabilities, np.exp(log_temperature)))

    low, high = np.log(_TEMPERATURE_RANGE)
    return float(np.exp(minimize_scalar(loss, bounds=(low, high), method="bounded").x))


def _bin_of(probability: Floats) -> Ints:
    return np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], probability)


def _log(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, _SMALLEST_PROBABILITY))
