import numpy as np
import pytest
from hypothesis import given
from sklearn import metrics as sk

from bench.stats.ranking import Sweep, auc_measure
from tests.samples import scored


@given(scored())
def test_curves_and_areas_equal_scikit_learns(cohort):
    is_case, score = cohort[0] >= 2, cohort[1]
    sweep, auc = Sweep.of(is_case, score), auc_measure(is_case, score).value
    if is_case.all() or not is_case.any():
        assert np.isnan([auc, sweep.youden_threshold(), sweep.sensitivity_at(0.9)]).all()
        return
    false_alarms, found, thresholds = sk.roc_curve(is_case, score, drop_intermediate=False)
    assert auc == pytest.approx(sk.roc_auc_score(is_case, score))
    assert sweep.thresholds == pytest.approx(thresholds[1:])
    assert sweep.sensitivity == pytest.approx(found[1:])
    assert 1 - sweep.specificity == pytest.approx(false_alarms[1:])
    assert sweep.precision[::-1] == pytest.approx(sk.precision_recall_curve(is_case, score)[0][:-1])
    assert sweep.average_precision() == pytest.approx(sk.average_precision_score(is_case, score))
    assert sweep.sensitivity_at(0.8) == pytest.approx(found[false_alarms <= 0.2 + 1e-9].max())

    called = score >= sweep.youden_threshold()
    youden = called[is_case].mean() - called[~is_case].mean()
    assert youden == pytest.approx((found - false_alarms).max())


def test_youdens_threshold_favours_neither_class():
    sweep = Sweep.of(np.array([False, False, True, True]), np.array([0.0, 0.2, 0.8, 1.0]))
    assert sweep.youden_threshold() == 0.5
