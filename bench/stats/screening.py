"""A yes-or-no question, such as whether to refer, answered by a decision and by a score."""

from dataclasses import dataclass

import numpy as np

from bench.stats.estimate import Estimate
from bench.stats.inputs import Bools, Floats, Ints
from bench.stats.proportions import share
from bench.stats.ranking import ONE_CLASS, Sweep, auc_measure
from bench.stats.resampling import estimate

NO_CASES = "the reference has no cases"
ONLY_CASES = "the reference has only cases"
NO_DECISION = "the predictions hold no decision or grade"
NO_SCORE = "the predictions hold no score or probabilities"

_FIXED_SPECIFICITIES = (80, 90, 95)


@dataclass(frozen=True)
class Counts:
    tp: int
    fn: int
    tn: int
    fp: int


@dataclass(frozen=True)
class Screening:
    cases: int
    counts: Counts | None
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    auc: Estimate
    average_precision: Estimate
    sensitivity_at_specificity: dict[str, Estimate]  # by specificity, in percent


def screening(is_case: Bools, called: Bools | None, score: Floats | None, unit: Ints) -> Screening:
    counts = None
    sensitivity = specificity = ppv = npv = Estimate.undefined(NO_DECISION)
    if called is not None:
        tn, fp, fn, tp = map(int, np.bincount(2 * is_case + called, minlength=4))
        counts = Counts(tp, fn, tn, fp)
        right = called == is_case
        sensitivity = share(right, is_case, unit, NO_CASES)
        specificity = share(right, ~is_case, unit, ONLY_CASES)
        ppv = share(right, called, unit, "the model called no image a case")
        npv = share(right, ~called, unit, "the model called every image a case")

    auc = average_precision = Estimate.undefined(NO_SCORE)
    at_specificity = {str(percent): auc for percent in _FIXED_SPECIFICITIES}
    if score is not None:
        sweep = Sweep.of(is_case, score)
        auc = estimate(auc_measure(is_case, score), unit)
        average_precision = Estimate.of(sweep.average_precision(), NO_CASES)
        at_specificity = {
            str(percent): Estimate.of(sweep.sensitivity_at(percent / 100), ONE_CLASS)
            for percent in _FIXED_SPECIFICITIES
        }
    return Screening(
        int(is_case.sum()),
        counts,
        sensitivity,
        specificity,
        ppv,
        npv,
        auc,
        average_precision,
        at_specificity,
    )
