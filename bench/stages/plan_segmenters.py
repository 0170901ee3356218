"""Give each segmenter's run its jobs. Graders are planned later, since they may read its counts."""

import numpy as np

from bench import layout
from bench.config.runs import Split, seed_of, split_of, variant_of
from bench.config.study import Study
from bench.datasets.prepared import Prepared
from bench.datasets.splits import keep_together
from bench.errors import InputError
from bench.results.copies import copies_within
from bench.stages.jobs import (
    CohortImages,
    EvaluateLesionsJob,
    LabelledCohort,
    MeasuredCohort,
    SegmentJob,
    SegmentTarget,
    TrainSegmenterJob,
    segmenter_job_path,
)
from bench.stages.recorded import check_masks


def run() -> None:
    study = Study.read(layout.STUDY)
    check_masks(study)
    layout.SEGMENTER_JOBS.mkdir(exist_ok=True)
    for name in study.segmenter_runs.live:
        train = _train_job(study, name)
        train.write(segmenter_job_path(name, "train"))
        _segment_job(study, name, train).write(segmenter_job_path(name, "segment"))
    for name in study.segmenter_runs.all:
        results = {
            result: Prepared.of(study, cohort)
            for result, (cohort, _) in study.lesion_results_of(name).items()
        }
        job = EvaluateLesionsJob(synthetic=bool(study.synthetic), results=results)
        job.write(segmenter_job_path(name, "evaluate"))


def _train_job(study: Study, run: str) -> TrainSegmenterJob:
    recipe, seed, split = study.segmenters[variant_of(run)].recipe, seed_of(run), split_of(run)
    assert seed is not None
    cohort = LabelledCohort.with_masks(Prepared.of(study, recipe.train_on))
    if lacking := [x for x in recipe.lesions if x not in cohort.masks().lesions]:
        raise InputError(
            f"{run}: {recipe.train_on} has no masks of {', '.join(lacking)}; list the "
            "lesions that it has under the segmenter's `lesions`"
        )
    images = cohort.index().ids
    held_out = _hold_out(cohort, recipe.held_out, seed if split == Split.RANDOM else None)
    if held_out == images:
        raise InputError(f"{run}: held_out leaves none of its {len(images)} images to train on")
    return TrainSegmenterJob(
        recipe=recipe,
        seed=seed,
        synthetic=bool(study.synthetic),
        cohort=cohort,
        training=[x for x in images if split == Split.ALL or x not in held_out],
        held_out=held_out,
    )


def _hold_out(cohort: Prepared, count: int, seed: int | None) -> list[str]:
    """The last images, or with a seed random ones, and the others of their patients and copies."""
    labels = cohort.labels()
    group = keep_together(labels.images, labels.patients, copies_within([cohort.cohort]))
    held = np.zeros(len(group), bool)
    for number in group[::-1] if seed is None else np.random.default_rng(seed).permutation(group):
        if held.sum() < count:
            held |= group == number
    return [labels.images[row] for row in np.flatnonzero(held)]


def _segment_job(study: Study, run: str, train: TrainSegmenterJob) -> SegmentJob:
    def target(name: str, reduced_to: int | None) -> SegmentTarget:
        cohort = LabelledCohort.with_masks(Prepared.of(study, name))
        images = train.held_out if name == train.recipe.train_on else cohort.index().ids
        return SegmentTarget(cohort=cohort, images=images, reduced_to=reduced_to)

    def measured(name: str, least_side: int) -> MeasuredCohort:
        images = CohortImages.fingerprinted(Prepared.of(study, name))
        return MeasuredCohort(**dict(images), least_side=least_side)

    return SegmentJob(
        targets={name: target(*result) for name, result in study.lesion_results_of(run).items()},
        features=[measured(*x) for x in study.cohorts_measured_by(run).items()],
    )
