import numpy as np
import pytest
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from bench.stats import calibration
from tests.samples import simulated_cohort


def test_figures_equal_scikit_learns():
    outputs, reference = simulated_cohort(200, np.random.default_rng(0))
    truth, probabilities = reference.grade, outputs.probabilities
    assert calibration.log_loss(truth, probabilities) == pytest.approx(
        sk.log_loss(truth, probabilities)
    )
    brier = sk.brier_score_loss(truth, probabilities, scale_by_half=False)
    assert calibration.brier_score(truth, probabilities) == pytest.approx(brier)

    bins = calibration.Reliability.of_top_grade(truth, probabilities)
    observed, predicted = calibration_curve(outputs.grade == truth, probabilities.max(1), n_bins=10)
    assert bins.observed == pytest.approx(observed)
    assert bins.predicted == pytest.approx(predicted)
    assert bins.count.sum() == len(truth)


def test_calibration_error_weighs_bins_by_their_images():
    probabilities = np.array([[1, 0, 0, 0, 0]] * 3 + [[0.45, 0.3, 0.25, 0, 0]])
    error = calibration.expected_calibration_error(np.array([0, 0, 1, 0]), probabilities)
    assert error == pytest.approx(3 / 4 * (1 - 2 / 3) + 1 / 4 * (1 - 0.45))


def test_the_fitted_temperature_undoes_overconfidence():
    rng = np.random.default_rng(0)
    honest = rng.dirichlet(np.ones(5), 20_000)
    truth = rng.multinomial(1, honest).argmax(1)
    overconfident = honest**2.5 / (honest**2.5).sum(1, keepdims=True)
    assert calibration.fit_temperature(truth, overconfident) == pytest.approx(2.5, rel=0.05)
    assert calibration.with_temperature(overconfident, 2.5) == pytest.approx(honest, abs=1e-5)
