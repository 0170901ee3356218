from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given

from bench.stats.agreement import confusion_matrix, qwk
from bench.stats.cut_points import apply_cut_points, fit_cut_points
from bench.stats.inputs import Outputs, Reference
from bench.stats.refitting import refit, stratified_folds
from tests.samples import scored, simulated_cohort


@given(scored())
def test_cut_points_equal_an_exhaustive_search(cohort):
    truth, score = cohort

    def kappa(cut_points):
        return qwk(confusion_matrix(truth, apply_cut_points(score, np.array(cut_points))))

    fitted = fit_cut_points(truth, score)
    if len(set(truth)) == 1:
        assert (apply_cut_points(score, fitted) == truth).all()
        return
    every = combinations_with_replacement([*np.unique(score), np.inf], 4)
    assert kappa(fitted) == pytest.approx(max(map(kappa, every)), abs=1e-9)


def test_folds_keep_patients_together_and_grades_balanced():
    _, reference = simulated_cohort(203, np.random.default_rng(0))
    folds = stratified_folds(reference, np.random.default_rng(0))
    assert (folds[::2] == folds[1::2]).all()
    worse_eye = reference.grade.reshape(-1, 2).max(1)
    for grade in range(5):
        assert np.ptp(np.bincount(folds[::2][worse_eye == grade], minlength=5)) <= 1


def test_refitting_recovers_a_shifted_threshold():
    outputs, reference = simulated_cohort(500, np.random.default_rng(0), noise=0.3, bias=-1.2)
    refitted = refit(outputs, reference)
    assert qwk(confusion_matrix(reference.grade, outputs.grade)) < 0.75
    assert refitted.in_sample.qwk.value >= refitted.cross_validated.qwk.value > 0.93
    budgets = refitted.by_labelled_patients
    assert list(budgets) == ["25", "50", "100", "200", "400"]
    assert budgets["25"].qwk.value < budgets["400"].qwk.value


def test_held_out_figures_do_not_reward_a_useless_score():
    rng = np.random.default_rng(0)
    fits = [
        refit(Outputs(score=rng.random(80)), Reference.of(rng.integers(0, 5, 80)))
        for _ in range(20)
    ]
    assert np.mean([fit.in_sample.qwk.value for fit in fits]) > 0.08
    assert np.mean([fit.cross_validated.qwk.value for fit in fits]) < 0.05
    assert abs(np.mean([fit.by_labelled_patients["25"].qwk.value for fit in fits])) < 0.04
    assert list(fits[0].by_labelled_patients) == ["25"]
