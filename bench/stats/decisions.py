"""From a run's five probabilities to its grade and its referral."""

import math

import numpy as np

from bench.config.recipe import GradeBy
from bench.icdr import GRADES, REFERABLE_FROM
from bench.stats.inputs import Floats, Ints, Outputs, probability_of


def decide(
    probabilities: Floats, grade_by: GradeBy, threshold: Floats | float | None = None
) -> Outputs:
    """Without a threshold on the probability of referable DR, the grade decides the referral."""
    grade = refer = None
    if grade_by == "expected":
        grade = np.rint(probabilities @ np.arange(GRADES)).astype(np.int64)
    if threshold is not None:
        refer = probability_of(REFERABLE_FROM, probabilities) >= threshold
    return Outputs.complete(grade, refer, probabilities=probabilities)


def threshold_for(sensitivity: float, grades: Ints, probabilities: Floats) -> float:
    """Midway between the last case that it must refer and the next image below. Needs a case."""
    evidence = probability_of(REFERABLE_FROM, probabilities)
    cases = np.sort(evidence[grades >= REFERABLE_FROM])[::-1]
    last = cases[math.ceil(round(sensitivity * len(cases), 9)) - 1]
    return float(last + evidence[evidence < last].max(initial=0)) / 2
