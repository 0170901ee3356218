import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from bench.stats.decisions import cut_points_for, decide, threshold_for
from tests.samples import scored


def test_the_grade_is_the_likeliest_or_the_nearest_to_the_expected_one():
    torn = np.array([[0.45, 0, 0, 0.3, 0.25]])
    assert [decide(torn, x).grade[0] for x in ("likeliest", "expected")] == [0, 2]
    assert [decide(torn, "likeliest", x).refer[0] for x in (None, 0.5, 0.6)] == [False, True, False]


def leaning(expected):
    return np.outer(np.divide(expected, 4), [-1, 0, 0, 0, 1]) + np.eye(5)[0]


def test_cut_points_undo_a_shrunken_scale():
    grades = np.arange(5).repeat(3)
    probabilities = leaning(1 + grades / 4)
    cut_points = cut_points_for(grades, probabilities)
    assert cut_points == (1.125, 1.375, 1.625, 1.875)
    assert (decide(probabilities, "cut_points", None, np.array(cut_points)).grade == grades).all()


def test_a_grade_that_validation_lacks_can_still_be_given():
    assert cut_points_for(np.array([1, 2, 3]), leaning([1, 1.5, 2])) == (0.5, 1.25, 1.75, 3.5)


@given(scored(), st.sampled_from([0.1, 0.7, 0.9, 1]))
def test_the_threshold_refers_the_fewest_that_give_the_sensitivity(cohort, sensitivity):
    truth, evidence = cohort
    assume((cases := truth >= 2).any())
    probabilities = np.outer(evidence, [-1, 0, 1, 0, 0]) + np.eye(5)[0]
    refer = decide(
        probabilities, "expected", threshold_for(sensitivity, truth, probabilities)
    ).refer
    enough = [x for x in evidence if (evidence[cases] >= x).mean() >= sensitivity]
    assert (refer == (evidence >= max(enough))).all()
