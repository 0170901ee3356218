"""The figures of one set of predictions against one reference."""

from collections.abc import Callable
from dataclasses import dataclass

from bench.icdr import GRADES, REFERABLE_FROM
from bench.stats import agreement, calibration
from bench.stats.estimate import Estimate
from bench.stats.inputs import Floats, Ints, Outputs, Reference
from bench.stats.resampling import Measure, estimate
from bench.stats.screening import Screening, screening

NO_GRADES = "the predictions hold no grades"
NO_PROBABILITIES = "the predictions hold no probabilities"


@dataclass(frozen=True)
class Headline:
    n: int
    patients: int | None
    qwk: Estimate
    accuracy: Estimate
    referable: Screening


@dataclass(frozen=True)
class GradeMetrics:
    true_share: float
    predicted_share: float
    precision: Estimate
    recall: Estimate


@dataclass(frozen=True)
class Metrics(Headline):
    macro_f1: Estimate
    weighted_f1: Estimate
    ece: Estimate
    brier: Estimate
    log_loss: Estimate
    any_dr: Screening
    grades: dict[str, GradeMetrics] | None


def qwk_measure(truth: Ints, predicted: Ints) -> Measure:
    def of_counts(counts: Floats) -> Floats:
        return agreement.qwk(counts.reshape(*counts.shape[:-1], GRADES, GRADES))

    one_grade = "the reference and the predictions all give the same grade"
    return Measure(truth * GRADES + predicted, GRADES**2, of_counts, one_grade)


def headline(outputs: Outputs, reference: Reference) -> Headline:
    qwk = Estimate.undefined(NO_GRADES)
    if outputs.grade is not None:
        qwk = estimate(qwk_measure(reference.grade, outputs.grade), reference.unit)
    return Headline(
        n=len(reference),
        patients=reference.units if reference.patients_known else None,
        qwk=qwk,
        accuracy=_of_grades(agreement.accuracy, outputs, reference),
        referable=_screen_for(REFERABLE_FROM, outputs, reference),
    )


def metrics(outputs: Outputs, reference: Reference) -> Metrics:
    return Metrics(
        **vars(headline(outputs, reference)),
        macro_f1=_of_grades(agreement.macro_f1, outputs, reference),
        weighted_f1=_of_grades(agreement.weighted_f1, outputs, reference),
        ece=_of_probabilities(calibration.expected_calibration_error, outputs, reference),
        brier=_of_probabilities(calibration.brier_score, outputs, reference),
        log_loss=_of_probabilities(calibration.log_loss, outputs, reference),
        any_dr=_screen_for(1, outputs, reference),
        grades=None if outputs.grade is None else _by_grade(reference.grade, outputs.grade),
    )


def _screen_for(grade: int, outputs: Outputs, reference: Reference) -> Screening:
    is_case = reference.grade >= grade
    return screening(is_case, outputs.decision(grade), outputs.evidence(grade), reference.unit)


def _of_grades(
    figure: Callable[[Floats], Floats], outputs: Outputs, reference: Reference
) -> Estimate:
    if outputs.grade is None:
        return Estimate.undefined(NO_GRADES)
    return Estimate(float(figure(agreement.confusion_matrix(reference.grade, outputs.grade))))


def _of_probabilities(
    figure: Callable[[Ints, Floats], float], outputs: Outputs, reference: Reference
) -> Estimate:
    if outputs.probabilities is None:
        return Estimate.undefined(NO_PROBABILITIES)
    return Estimate(figure(reference.grade, outputs.probabilities))


def _by_grade(truth: Ints, predicted: Ints) -> dict[str, GradeMetrics]:
    confusion = agreement.confusion_matrix(truth, predicted)
    precision, recall = agreement.precision(confusion), agreement.recall(confusion)
    return {
        str(grade): GradeMetrics(
            true_share=float((truth == grade).mean()),
            predicted_share=float((predicted == grade).mean()),
            precision=Estimate.of(precision[grade], "the model never gives this grade"),
            recall=Estimate.of(recall[grade], "the reference never gives this grade"),
        )
        for grade in range(GRADES)
    }
