"""Give each run's stages their jobs, with the fingerprints of just the data that each reads."""

from functools import cache, partial
from itertools import compress
from pathlib import Path

import numpy as np

from bench import layout
from bench.config.recipe import Recipe
from bench.config.runs import FOLDS, fold_of, seed_of, variant_of
from bench.config.study import Study
from bench.datasets.prepared import Prepared
from bench.datasets.splits import deal, keep_together
from bench.errors import InputError
from bench.files import file_digest
from bench.results.copies import copies_in, copies_within
from bench.results.record import SegmenterRecord
from bench.stages.jobs import (
    CohortImages,
    EvaluateJob,
    LabelledCohort,
    LesionStageJob,
    PredictJob,
    PredictTarget,
    TrainJob,
    run_job_path,
)
from bench.stages.lesion_features import load_lesions
from bench.stages.recorded import check_training_data, features_digest


def run() -> None:
    study = Study.read(layout.STUDY)
    check_training_data(study)
    planner = _Planner(study)
    layout.RUN_JOBS.mkdir(exist_ok=True)
    for name in study.runs.live:
        planner.train_job(name).write(run_job_path(name, "train"))
        planner.predict_job(name).write(run_job_path(name, "predict"))
    for name in study.runs.all:
        planner.evaluate_job(name).write(run_job_path(name, "evaluate"))


class _Planner:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._cohorts = {name: Prepared.of(study, name) for name in study.cohorts}
        # Many runs read the same cohorts, and a cohort's tables can be large.
        self._images = cache(lambda name: CohortImages.fingerprinted(self._cohorts[name]))
        self._labels = cache(lambda name: self._cohorts[name].labels().fingerprint)
        self._measured = cache(self._measure)
        self._folds = cache(self._deal)

    def train_job(self, run: str) -> TrainJob:
        recipe, fold = self._study.variants[variant_of(run)].recipe, fold_of(run)

        read = partial(self._read_by, recipe) if recipe.reads_features else self._images
        return TrainJob(
            recipe=recipe,
            seed=seed_of(run) or fold or 0,
            synthetic=bool(self._study.synthetic),
            train=self._labelled(read(recipe.train_on)),
            validation=self._labelled(read(recipe.validate_on)),
            held_out=[] if fold is None else self._folds(recipe.train_on)[fold],
            own_files={path: file_digest(path) for path in _own_files(recipe)},
            lesion_stage=self._lesion_stage(recipe),
        )

    def predict_job(self, run: str) -> PredictJob:
        study, name = self._study, variant_of(run)
        recipe, results = study.variants[name], study.results_of(run)
        return PredictJob(
            targets={
                result: PredictTarget(
                    images=self._read_by(recipe, cohort),
                    preprocessing=study.preprocessing_of(name, probe),
                )
                for result, (cohort, probe) in results.items()
            },
            sampled=[self._read_by(recipe, x) for x in results if x in study.cohorts],
            masked=[self._read_by(recipe, x) for x in study.masked_cohorts_of(run)],
        )

    def evaluate_job(self, run: str) -> EvaluateJob:
        study = self._study
        variant = study.variants.get(variant_of(run))
        return EvaluateJob(
            synthetic=bool(study.synthetic),
            results={
                k: (self._cohorts[x], probe) for k, (x, probe) in study.results_of(run).items()
            },
            masked=[self._cohorts[x] for x in study.masked_cohorts_of(run)],
            seen=study.cohorts_seen_by(variant_of(run)),
            validate_on=variant.validate_on if variant else None,
        )

    def _lesion_stage(self, recipe: Recipe) -> LesionStageJob | None:
        features = recipe.features
        if not (features.fit_on and features.lesions_from):
            return None
        name, cohorts = features.fit_on, self._study.cohorts
        segmented = self._study.segmenters[variant_of(features.lesions_from)].train_on
        seen = copies_in(name, [segmented])
        if cohorts[name].overlaps(cohorts[segmented]):
            seen.update(self._cohorts[segmented].index().ids)
        cohort, *rest = (
            self._labelled(self._read_by(recipe, x)) for x in recipe.lesion_stage_cohorts
        )
        return LesionStageJob(
            cohort=cohort, left_out=sorted(seen), validation=next(iter(rest), None)
        )

    def _labelled(self, images: CohortImages) -> LabelledCohort:
        return LabelledCohort(**dict(images), labels_fingerprint=self._labels(images.cohort))

    def _read_by(self, recipe: Recipe, cohort: str) -> CohortImages:
        if not (segmenter := recipe.features.lesions_from):
            return self._images(cohort)
        return self._measured(segmenter, cohort, recipe.features.least_side)

    def _measure(self, segmenter: str, cohort: str, least_side: int) -> CohortImages:
        images, folder = self._images(cohort), layout.SEGMENTATIONS / segmenter
        if (
            SegmenterRecord.read(folder / layout.RECORD_NAME).measured.get(cohort)
            != images.images_fingerprint
        ):
            raise InputError(
                f"{segmenter} has not measured the lesions in this copy of {cohort}; make that "
                "run live, or list other cohorts for the variants that read it"
            )
        # A recorded run may have skipped small photographs. Say so now, and not after training.
        load_lesions(images.index(), segmenter, least_side)
        return images.model_copy(update={"features_digest": features_digest(segmenter, cohort)})

    def _deal(self, cohort: str) -> list[list[str]]:
        labels = self._cohorts[cohort].labels()
        groups = keep_together(labels.images, labels.patients, copies_within([cohort]))
        folds = deal(groups, labels.grades, [1 / FOLDS] * FOLDS, np.random.default_rng(0))
        if len(set(folds)) < FOLDS:
            raise InputError(f"{cohort} has too few patients for {FOLDS} folds")
        return [[*compress(labels.images, np.equal(folds, fold))] for fold in range(FOLDS)]


def _own_files(recipe: Recipe) -> list[Path]:
    """The user's code and weights that the model is built from."""
    files = sorted(layout.CUSTOM.rglob("*.py")) if "factory" in recipe.model.settings else []
    weights = recipe.model.settings.get("weights")
    return [*files, Path(str(weights))] if weights else files
