import numpy as np
import pytest
from scipy import stats

from bench.stats.across_runs import RunFigures, difference
from bench.stats.comparison import gap, pairs, probe_effects, resample_figures
from bench.stats.inputs import Outputs, Reference
from bench.stats.resampling import SharedResamples

PAPER_APTOS = [0.873, 0.883, 0.878, 0.893]
PAPER_MESSIDOR = [0.455, 0.437, 0.420, 0.327]


def runs(values, patient_noise=0.0, seed=0):
    values = np.array(values)
    noise = np.random.default_rng(seed).normal(0, patient_noise, 10_000)
    return RunFigures(values, values[:, None] + noise, "")


def test_the_papers_table_4():
    def by_run(values):
        return {"qwk": {str(seed): runs([value]) for seed, value in enumerate(values)}}

    spread = runs(PAPER_MESSIDOR).spread()
    assert [round(x.value, 3) for x in vars(spread).values()] == [0.410, 0.057, 0.327, 0.455]
    found = gap(by_run(PAPER_MESSIDOR), by_run(PAPER_APTOS))
    assert found.qwk.mean.value == pytest.approx(-0.472, abs=5e-4)
    assert found.qwk.sd.value == pytest.approx(0.065, abs=5e-4)
    assert found.relative_drop.value == pytest.approx(0.472 / 0.882, abs=1e-3)


def test_seeds_alone_give_students_and_welchs_intervals():
    student = stats.ttest_1samp(PAPER_MESSIDOR, 0).confidence_interval()
    welch = stats.ttest_ind(PAPER_APTOS, PAPER_MESSIDOR, equal_var=False)
    first, second = runs(PAPER_APTOS), runs(PAPER_MESSIDOR)
    assert second.estimate().interval == pytest.approx(tuple(student))
    assert difference(first, second).interval == pytest.approx(tuple(welch.confidence_interval()))
    corrected = tuple(welch.confidence_interval(1 - 0.05 / 6))
    assert difference(first, second, 6).interval == pytest.approx(corrected)


def test_patients_alone_give_the_percentile_interval_and_its_bonferroni_form():
    first, second = runs([0.5], 0.02), runs([0.4])
    assert first.estimate().interval == pytest.approx(np.quantile(first.replicates, [0.025, 0.975]))
    expected = stats.norm(0.1, 0.02).interval(1 - 0.05 / 6)
    assert difference(first, second, 6).interval == pytest.approx(expected, abs=0.002)
    assert first.spread().sd.reason == "there is only one run"


def test_correction_can_turn_a_win_into_a_tie():
    variants = {"b": runs([0.50], 0.016, seed=1), "a": runs([0.55], 0.016, seed=2)}
    (alone,) = pairs(variants)
    assert (alone.first, alone.second, alone.distinguishable) == ("a", "b", True)
    crowded = pairs(variants | {"c": runs([0.1], 0.001), "d": runs([0.0])})
    assert [pair.distinguishable for pair in crowded] == [False] + [True] * 5
    assert crowded[0].difference == alone.difference


def test_a_probe_reports_the_healthy_eyes_that_it_turns_diseased():
    reference = Reference.of([0] * 40 + [2] * 10)
    resamples, nothing = SharedResamples(reference.unit, 0), np.zeros(50, bool)
    baseline, probed = (
        resample_figures({"seed1": Outputs.complete(grade)}, reference, resamples, nothing)
        for grade in (reference.grade, np.where(np.arange(50) < 10, 1, reference.grade))
    )
    effects = probe_effects(probed, baseline)
    healthy = effects["healthy_called_diseased"]
    assert (healthy.baseline.value, healthy.probed.value, healthy.change.value) == (0, 0.25, 0.25)
    assert healthy.baseline.interval == pytest.approx((0, 1 - 0.025 ** (1 / 40)))
    unmoved = effects["specificity"].change
    assert (unmoved.value, unmoved.interval) == (0, None)
