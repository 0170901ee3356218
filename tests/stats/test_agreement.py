import numpy as np
import pytest
from hypothesis import given
from sklearn import metrics as sk

from bench.stats import agreement
from tests.samples import graded

pytestmark = pytest.mark.filterwarnings("ignore")


@given(graded())
def test_figures_equal_scikit_learns(cohort):
    confusion = agreement.confusion_matrix(*cohort)
    by_grade = {"labels": range(5), "average": None, "zero_division": np.nan}
    expected = {
        agreement.qwk: sk.cohen_kappa_score(*cohort, labels=range(5), weights="quadratic"),
        agreement.accuracy: sk.accuracy_score(*cohort),
        agreement.macro_f1: sk.f1_score(*cohort, average="macro"),
        agreement.weighted_f1: sk.f1_score(*cohort, average="weighted"),
        agreement.precision: sk.precision_score(*cohort, **by_grade),
        agreement.recall: sk.recall_score(*cohort, **by_grade),
    }
    assert (confusion == sk.confusion_matrix(*cohort, labels=range(5))).all()
    for figure, value in expected.items():
        np.testing.assert_allclose(figure(confusion), value, atol=1e-12, err_msg=figure.__name__)


def test_absent_grades_keep_their_distance():
    confusion = agreement.confusion_matrix(
        np.array([0, 0, 1, 1, 4, 4]), np.array([0, 1, 1, 4, 4, 4])
    )
    assert agreement.qwk(confusion) == pytest.approx(0.732, abs=5e-4)


def test_a_stack_gives_each_matrix_its_own_kappa():
    stack = np.random.default_rng(0).integers(0, 9, (3, 5, 5)).astype(float)
    assert agreement.qwk(stack) == pytest.approx([agreement.qwk(one) for one in stack])
