"""The matrices and curves behind the figures, thinned to a size that a page can draw."""

from dataclasses import dataclass

import numpy as np

from bench.icdr import REFERABLE_FROM
from bench.stats.agreement import confusion_matrix
from bench.stats.calibration import Reliability
from bench.stats.inputs import Floats, Ints, Outputs, Reference, probability_of
from bench.stats.ranking import Sweep

_MOST_POINTS = 120


@dataclass(frozen=True)
class ThresholdCurve:
    """The ROC curve and the precision-recall curve, point for point."""

    threshold: Floats
    sensitivity: Floats
    specificity: Floats
    precision: Floats


@dataclass(frozen=True)
class Curves:
    confusion: Ints | None  # the truth in rows
    referable: ThresholdCurve | None
    any_dr: ThresholdCurve | None
    reliability: Reliability | None  # of the most probable grade
    referable_reliability: Reliability | None


def curves(outputs: Outputs, reference: Reference) -> Curves:
    truth = reference.grade
    confusion = reliability = referable_reliability = None
    if outputs.grade is not None:
        confusion = confusion_matrix(truth, outputs.grade).astype(np.int64)
    if outputs.probabilities is not None:
        referable = probability_of(REFERABLE_FROM, outputs.probabilities)
        reliability = Reliability.of_top_grade(truth, outputs.probabilities)
        referable_reliability = Reliability.of(truth >= REFERABLE_FROM, referable)
    return Curves(
        confusion,
        _threshold_curve(REFERABLE_FROM, outputs, truth),
        _threshold_curve(1, outputs, truth),
        reliability,
        referable_reliability,
    )


def _threshold_curve(grade: int, outputs: Outputs, truth: Ints) -> ThresholdCurve | None:
    evidence = outputs.evidence(grade)
    if evidence is None or not (sweep := Sweep.of(truth >= grade, evidence)).has_both_classes:
        return None
    # Evenly along the ROC curve, so that neither its steep part nor its flat part is skipped.
    travelled = sweep.sensitivity + (1 - sweep.specificity)
    points = np.unique(np.searchsorted(travelled, np.linspace(0, 2, _MOST_POINTS)))
    columns = sweep.thresholds, sweep.sensitivity, sweep.specificity, sweep.precision
    return ThresholdCurve(*(column[points] for column in columns))
