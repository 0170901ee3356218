"""Do the 95% intervals cover 95%? Each test prints the shares that it finds."""

from dataclasses import replace

import numpy as np

from bench.stats.across_runs import RunFigures, difference
from bench.stats.metrics import qwk_measure
from bench.stats.proportions import share
from bench.stats.ranking import auc_measure
from bench.stats.resampling import SharedResamples, estimate
from tests.samples import simulated_cohort

STUDIES = 600  # so a share is known to within about 0.02
PATIENTS = 250
RESAMPLES = 500


def covers(found, truth):
    return found.interval[0] <= truth <= found.interval[1]


def about_95(hits):
    return 0.92 <= np.mean(hits) <= 0.985


def test_one_runs_intervals_with_correlated_eyes():
    def figures(outputs, reference):
        is_case = reference.grade >= 2
        measures = qwk_measure(reference.grade, outputs.grade), auc_measure(is_case, outputs.score)
        qwk, auc = (estimate(replace(x, resamples=RESAMPLES), reference.unit) for x in measures)
        return qwk, auc, share(outputs.refer, is_case, reference.unit, "")

    rng = np.random.default_rng(0)
    outputs, everyone = simulated_cohort(300_000, rng, noise=1.2)
    is_case = everyone.grade >= 2
    truths = (
        qwk_measure(everyone.grade, outputs.grade).value,
        auc_measure(is_case, outputs.score).value,
        outputs.refer[is_case].mean(),
    )
    by_patient, by_image = [], []
    for _ in range(STUDIES):
        outputs, reference = simulated_cohort(PATIENTS, rng, noise=1.2)
        by_patient.append(list(map(covers, figures(outputs, reference), truths)))
        by_image.append(list(map(covers, figures(outputs, reference.by_image()), truths)))
    print("QWK, AUC, sensitivity:", np.mean(by_patient, 0), "by image:", np.mean(by_image, 0))
    assert all(map(about_95, np.transpose(by_patient)))
    assert np.mean(by_image) < 0.92, "the simulated eyes are too independent to test anything"


def test_a_variants_intervals_with_four_seeds(monkeypatch):
    monkeypatch.setattr("bench.stats.resampling.RESAMPLES", RESAMPLES)
    rng = np.random.default_rng(1)

    def measures(outputs, reference, under_grading, seeds):
        # As on Messidor-2, seeds differ in how far they under-grade.
        for shift in rng.normal(under_grading, 0.2, seeds):
            score = outputs.score - shift + rng.normal(0, 0.2, len(reference))
            measure = qwk_measure(reference.grade, score.round().clip(0, 4).astype(int))
            yield replace(measure, resamples=RESAMPLES)

    everyone = simulated_cohort(30_000, rng)
    better, worse = (
        np.mean([x.value for x in measures(*everyone, shift, 1000)]) for shift in (0.9, 1.1)
    )
    means, differences, patients_only = [], [], []
    for study in range(STUDIES):
        outputs, reference = simulated_cohort(PATIENTS, rng)
        resamples = SharedResamples(reference.unit, study)
        first, second = (
            RunFigures.stack(
                [RunFigures.of(x, resamples, (-1, 1)) for x in measures(outputs, reference, by, 4)]
            )
            for by in (0.9, 1.1)
        )
        means.append(covers(first.estimate(), better))
        differences.append(covers(difference(first, second), better - worse))
        seedless = replace(first, values=first.values.mean(keepdims=True))
        patients_only.append(covers(seedless.estimate(), better))
    print("mean, difference, patients only:", np.mean([means, differences, patients_only], 1))
    assert about_95(means)
    assert about_95(differences)
    assert np.mean(patients_only) < 0.92, "the simulated seeds are too alike to test anything"
