"""Score one run's predictions: the full analysis of each cohort, and the metrics of each probe."""

from bench import layout
from bench.console import say
from bench.results.documents import read_document, write_document
from bench.stages.graded import GradedCohort
from bench.stages.jobs import EvaluateJob, run_job_path
from bench.stats.analysis import analyse
from bench.stats.calibration import fit_temperature
from bench.stats.curves import curves
from bench.stats.metrics import metrics


def run(name: str) -> None:
    job = EvaluateJob.read(run_job_path(name, "evaluate"))
    names = {cohort for cohort, _ in job.results}
    cohorts = {cohort: GradedCohort(job.datasets[cohort], cohort) for cohort in names}
    temperature = _source_temperature(name, cohorts.get(job.validate_on or ""))
    for folder in (layout.METRICS, layout.CURVES):
        (folder / name).mkdir(parents=True, exist_ok=True)

    for cohort_name, probe in job.results:
        cohort, result = cohorts[cohort_name], layout.result_name(cohort_name, probe)
        outputs = cohort.outputs(name, probe)
        if outputs is None:
            say(f"{name}: {result} is not scored, for want of {_lack(cohort)}")
            continue
        path = f"{name}/{result}.json"
        if probe:
            write_document(layout.METRICS / path, metrics(outputs, cohort.reference), job.synthetic)
            continue
        analysis = analyse(
            outputs,
            cohort.reference,
            groups=_camera_groups(cohort),
            leaked=cohort.leaked(job.seen),
            temperature=temperature,
        )
        ungraded = len(cohort.labels.images) - len(cohort.images)
        write_document(
            layout.METRICS / path, {"ungraded": ungraded, **vars(analysis)}, job.synthetic
        )
        write_document(layout.CURVES / path, curves(outputs, cohort.reference), job.synthetic)


def _lack(cohort: GradedCohort) -> str:
    return "predictions" if cohort.images else "grades"


def _source_temperature(run: str, validation: GradedCohort | None) -> float | None:
    outputs = validation.outputs(run) if validation else None
    if validation is None or outputs is None or outputs.probabilities is None:
        return None
    return fit_temperature(validation.reference.grade, outputs.probabilities)


def _camera_groups(cohort: GradedCohort) -> dict[str, list[str]]:
    group_of = read_document(layout.CAMERAS)["group_of"].get(cohort.name)
    return {"camera": [str(group_of[image]) for image in cohort.images]} if group_of else {}
