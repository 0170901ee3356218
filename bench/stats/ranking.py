"""How well a continuous score separates cases from the rest, at every threshold."""

from dataclasses import dataclass

import numpy as np

from bench.stats.agreement import ratio
from bench.stats.inputs import Bools, Floats
from bench.stats.resampling import FEWER_RESAMPLES, Measure

ONE_CLASS = "the reference has only cases, or none"


@dataclass(frozen=True)
class Sweep:
    """What happens when images at or above each threshold are referred, highest first."""

    thresholds: Floats
    true_positives: Floats
    false_positives: Floats

    @classmethod
    def of(cls, is_case: Bools, score: Floats) -> "Sweep":
        negated, level = np.unique(-score, return_inverse=True)
        cases, others = np.bincount(level, is_case), np.bincount(level, ~is_case)
        return cls(-negated, cases.cumsum(), others.cumsum())

    @property
    def sensitivity(self) -> Floats:
        return ratio(self.true_positives, self.true_positives[-1])

    @property
    def specificity(self) -> Floats:
        return ratio(self.false_positives[-1] - self.false_positives, self.false_positives[-1])

    @property
    def precision(self) -> Floats:
        return self.true_positives / (self.true_positives + self.false_positives)

    @property
    def has_both_classes(self) -> bool:
        return bool(self.true_positives[-1] and self.false_positives[-1])

    def average_precision(self) -> float:
        return float(np.diff(self.sensitivity, prepend=0) @ self.precision)

    def sensitivity_at(self, specificity: float) -> float:
        """The best sensitivity of any threshold that is at least this specific."""
        if not self.has_both_classes:
            return np.nan
        return float(self.sensitivity[self.specificity >= specificity].max(initial=0))

    def youden_threshold(self) -> float:
        """The threshold that maximises sensitivity plus specificity, midway between two scores."""
        if not self.has_both_classes:
            return np.nan
        cases, others = self.true_positives, self.false_positives
        best = np.argmax(cases * others[-1] - others * cases[-1])
        return float(self.thresholds[best : best + 2].mean())


def auc_measure(is_case: Bools, score: Floats) -> Measure:
    """The area under the ROC curve, with ties counted as half."""
    level = np.unique(score, return_inverse=True)[1]
    # Neighbouring scores that all belong to one class can share a level without changing the area.
    makeup = np.sign(np.bincount(level, is_case)) - np.sign(np.bincount(level, ~is_case))
    starts_level = (makeup[1:] != makeup[:-1]) | (makeup[1:] == 0)
    level = np.concatenate([[0], starts_level.cumsum()])[level]
    levels = int(level.max()) + 1

    def area(counts: Floats) -> Floats:
        others, cases = counts[..., :levels], counts[..., levels:]
        beaten = others.cumsum(axis=-1) - others / 2
        return ratio((cases * beaten).sum(axis=-1), cases.sum(axis=-1) * others.sum(axis=-1))

    return Measure(level + levels * is_case, 2 * levels, area, ONE_CLASS, FEWER_RESAMPLES)
