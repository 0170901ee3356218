import numpy as np
import pytest
from scipy.special import softmax

from bench.stats.ordinal import fit_monotone


def cohort(counts):
    """One column that rises with the grade, one that falls, and one that never changes."""
    grades, rng = np.repeat(range(5), counts), np.random.default_rng(0)
    rising, falling = (rng.normal(sign * grades) for sign in (1, -1))
    return np.column_stack([100 * rising + 7, falling, np.ones(len(grades))]), grades


@pytest.mark.parametrize("counts", [[2000] * 5, [8000, 1000, 2000, 1000, 1000]])
def test_it_finds_the_likelihood_ratios_whatever_the_case_mix(counts):
    weights, offsets = fit_monotone(*cohort(counts))
    assert weights == pytest.approx([0.01, 0, 0], abs=5e-4)
    # Unit normals about each grade give these odds at 2.
    expected = softmax(-((np.arange(5) - 2) ** 2) / 2)
    assert softmax(np.arange(5) * 207 * weights[0] + offsets) == pytest.approx(expected, abs=0.015)


def test_an_absent_grade_is_all_but_never_given():
    evidence, grades = cohort([50, 0, 50, 50, 0])
    weights, offsets = fit_monotone(evidence, grades)
    assert softmax(np.outer(evidence @ weights, range(5)) + offsets, axis=1)[:, [1, 4]].max() < 0.01
