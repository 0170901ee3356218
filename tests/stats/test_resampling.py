import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from bench.stats.metrics import qwk_measure
from bench.stats.ranking import auc_measure
from bench.stats.resampling import SharedResamples, bootstrap, estimate, percentile_interval
from tests.samples import simulated_cohort


@pytest.fixture(scope="module")
def cohort():
    return simulated_cohort(300, np.random.default_rng(0))


def scipy_interval(statistic, patients):
    def of_patients(drawn):
        return statistic(np.concatenate([2 * drawn, 2 * drawn + 1]))

    options = {"n_resamples": 1000, "method": "percentile", "rng": np.random.default_rng(0)}
    return tuple(
        stats.bootstrap((np.arange(patients),), of_patients, **options).confidence_interval
    )


def test_qwk_interval_equals_scipys_bootstrap_of_patients(cohort):
    outputs, reference = cohort
    expected = scipy_interval(
        lambda rows: cohen_kappa_score(
            reference.grade[rows], outputs.grade[rows], labels=range(5), weights="quadratic"
        ),
        reference.units,
    )
    measure = qwk_measure(reference.grade, outputs.grade)
    shared = SharedResamples(reference.unit, seed=1).bootstrap(measure)
    assert len(bootstrap(measure, reference.unit)) == len(shared) == 10_000
    assert estimate(measure, reference.unit).interval == pytest.approx(expected, abs=0.005)
    assert percentile_interval(shared) == pytest.approx(expected, abs=0.005)


def test_auc_interval_equals_scipys_bootstrap_of_patients(cohort):
    outputs, reference = cohort
    is_case, score = reference.grade >= 2, outputs.evidence(2)
    expected = scipy_interval(lambda x: roc_auc_score(is_case[x], score[x]), reference.units)
    found = estimate(auc_measure(is_case, score), reference.unit)
    assert found.interval == pytest.approx(expected, abs=0.003)


def test_shared_resamples_pair_their_measures(cohort):
    outputs, reference = cohort
    nearly_the_same = np.where(np.arange(len(reference)) < 6, 4, outputs.grade)
    resamples = SharedResamples(reference.unit, seed=1)
    first, second = (
        resamples.bootstrap(qwk_measure(reference.grade, grade))
        for grade in (outputs.grade, nearly_the_same)
    )
    assert np.corrcoef(first, second)[0, 1] > 0.6


def test_left_out_images_count_for_nothing(cohort):
    outputs, reference = cohort
    out = np.arange(len(reference)) % 3 == 0
    without = qwk_measure(reference.grade, outputs.grade).without(out)
    assert without.value == qwk_measure(reference.grade[~out], outputs.grade[~out]).value


def test_drawing_kinds_of_unit_is_the_same_bootstrap_as_drawing_units(cohort):
    outputs, reference = cohort
    measure, unit = qwk_measure(reference.grade, outputs.grade), reference.by_image().unit
    by_kind, by_unit = bootstrap(measure, unit), SharedResamples(unit, seed=1).bootstrap(measure)
    assert stats.ks_2samp(by_kind, by_unit).statistic < 0.03


def test_a_perfect_score_does_not_claim_an_interval_of_no_width():
    is_case = np.arange(20) < 5
    found = estimate(auc_measure(is_case, is_case.astype(float)), np.arange(20))
    assert (found.value, found.interval) == (1, None)
