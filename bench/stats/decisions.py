"""From a run's five probabilities to its grade and its referral."""

import math

import numpy as np

from bench.config.recipe import GradeBy
from bench.icdr import GRADES, REFERABLE_FROM
from bench.stats.cut_points import apply_cut_points, fit_cut_points
from bench.stats.inputs import Floats, Ints, Outputs, expected_grade, probability_of

# The cut-points that give the nearest grade.
ROUNDING = np.arange(0.5, GRADES - 1, dtype=np.float64)


def decide(
    probabilities: Floats,
    grade_by: GradeBy,
    threshold: Floats | float | None = None,
    cut_points: Floats = ROUNDING,
) -> Outputs:
    """Without a threshold on the probability of referable DR, the grade decides the referral.

    The threshold, and the cut-points on the expected grade, may differ from image to image.
    """
    grade = refer = None
    if grade_by != "likeliest":
        grade = apply_cut_points(expected_grade(probabilities), cut_points)
    if threshold is not None:
        refer = probability_of(REFERABLE_FROM, probabilities) >= threshold
    return Outputs.complete(grade, refer, probabilities=probabilities)


def threshold_for(sensitivity: float, grades: Ints, probabilities: Floats) -> float:
    """Midway between the last case that it must refer and the next image below. Needs a case."""
    evidence = probability_of(REFERABLE_FROM, probabilities)
    cases = np.sort(evidence[grades >= REFERABLE_FROM])[::-1]
    last = cases[math.ceil(round(sensitivity * len(cases), 9)) - 1]
    return float(last + evidence[evidence < last].max(initial=0)) / 2


def cut_points_for(grades: Ints, probabilities: Floats) -> tuple[float, ...]:
    """Those with the highest QWK. One that these images do not bracket stays at rounding's."""
    fitted = fit_cut_points(grades, expected_grade(probabilities))
    return tuple(np.sort(np.where(np.isfinite(fitted), fitted, ROUNDING)).tolist())
