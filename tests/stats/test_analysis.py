import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from bench.results.documents import dumps
from bench.stats.analysis import analyse
from bench.stats.curves import curves
from bench.stats.inputs import Outputs, Reference
from bench.stats.metrics import metrics
from tests.samples import graded, simulated_cohort

SECTIONS = {
    *("patients", "counts", "grades", "per_patient", "temperature_scaled", "deduplicated"),
    *("fitted_with_target_labels", "cross_validated"),
}


@pytest.mark.filterwarnings("error")
@given(graded(12), st.sampled_from(["grade", "refer", "score", "probabilities"]), st.booleans())
def test_any_cohort_gives_valid_json_with_a_reason_for_each_null(cohort, column, paired):
    truth, grade = cohort
    columns = {
        "grade": grade,
        "refer": grade > 1,
        "score": grade / 4,
        "probabilities": np.eye(5)[grade],
    }
    outputs = Outputs.complete(**{column: columns[column]})
    reference = Reference.of(truth, [f"p{i // 2}" for i in range(len(truth))] if paired else None)

    def check(figures):
        nulls = {name for name, value in figures.items() if value is None} - SECTIONS
        assert nulls == set(figures.get("undefined", {}))
        for name in figures:
            assert figures.get(f"{name}_lo", 0) <= figures.get(f"{name}_hi", 0)
        return figures

    analysis = analyse(outputs, reference, leaked=truth == 3, temperature=2.0)
    assert json.loads(dumps(analysis), object_hook=check)["n"] == len(truth)
    assert json.loads(dumps(curves(outputs, reference)))["format"] == 1


def test_auc_ranks_by_the_probability_of_grades_2_to_4():
    rng = np.random.default_rng(0)
    probabilities, truth = rng.dirichlet(np.ones(5), 100), rng.integers(0, 5, 100)
    found = metrics(Outputs.complete(probabilities=probabilities), Reference.of(truth))
    referable, any_dr = probabilities[:, 2:].sum(1), 1 - probabilities[:, 0]
    assert found.referable.auc.value == pytest.approx(roc_auc_score(truth >= 2, referable))
    assert found.any_dr.auc.value == pytest.approx(roc_auc_score(truth >= 1, any_dr))


def test_a_models_own_decision_overrides_its_grade():
    outputs = Outputs.complete(grade=np.array([1, 1]), refer=np.array([True, False]))
    assert metrics(outputs, Reference.of([2, 2])).referable.sensitivity.value == 0.5


def test_a_patient_is_referred_by_the_worse_eye():
    reference = Reference.of([0, 3, 2, 2, 0, 0, 1], ["a", "a", "b", "b", "c", "c", None])
    outputs = Outputs.complete(grade=np.array([2, 0, 0, 1, 0, 4, 0]))
    counts = analyse(outputs, reference).per_patient.counts
    assert (counts.tp, counts.fn, counts.fp, counts.tn) == (1, 1, 1, 1)


def test_subsets_equal_an_analysis_of_just_their_images():
    outputs, reference = simulated_cohort(60, np.random.default_rng(0))
    early = np.arange(120) < 31
    sites = np.where(early, "north", "south")
    analysis = analyse(outputs, reference, groups={"site": sites}, leaked=early)
    late = metrics(outputs[~early], reference[~early])
    assert analysis.deduplicated == late
    assert analysis.groups["site"]["south"].qwk == late.qwk
    assert (analysis.n, analysis.groups["site"]["north"].n, late.patients) == (120, 31, 45)


def test_a_thinned_roc_curve_keeps_its_area():
    outputs, reference = simulated_cohort(2000, np.random.default_rng(0))
    curve = curves(outputs, reference).referable
    area = np.trapezoid([0, *curve.sensitivity], [0, *(1 - curve.specificity)])
    assert len(curve.threshold) <= 120
    assert area == pytest.approx(roc_auc_score(reference.grade >= 2, outputs.evidence(2)), abs=1e-3)
