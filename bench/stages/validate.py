"""Check the whole of params.yaml before any work starts, and tell prepare what to do."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from bench import layout
from bench.config.load import load_study
from bench.config.recipe import Step, Steps
from bench.config.runs import variant_of
from bench.config.study import Study
from bench.datasets.readers import READ, READERS
from bench.errors import InputError, refuse
from bench.files import PACKAGE
from bench.imaging.augmentation import AUGMENTATIONS
from bench.imaging.preprocessing import PREPROCESSING, output_size, preprocessor
from bench.models.graders import GRADERS, Blueprint, check_size
from bench.models.segmenters import SEGMENTERS
from bench.registry import Registry
from bench.stages.jobs import CohortsJob, PoolJob, PrepareJob, dataset_job_path
from bench.stages.recorded import check_recorded_runs
from bench.training.losses import LOSSES, SEGMENTATION_LOSSES
from bench.training.optimisation import OPTIMISERS, SCHEDULES
from bench.training.patches import SAMPLERS

# Later stages depend on these folders, even in a study that puts nothing in them.
_DEPENDED_ON = (
    *(layout.DATASET_JOBS, layout.POOLED, layout.CUSTOM, layout.PREDICTIONS, layout.METRICS),
    *(layout.CURVES, layout.SEGMENTATIONS, layout.LESIONS),
)


def run() -> None:
    study = load_study()
    heading = f"Correct {layout.PARAMS}"
    refuse(heading, [*_code_problems(study), *_unknown_steps(study)])
    refuse(heading, [*_unworkable_variants(study), *_unworkable_segmenters(study)])
    check_recorded_runs(study)
    refuse("These datasets are missing", list(_missing_datasets(study)))
    study.write(layout.STUDY)
    for folder in _DEPENDED_ON:
        folder.mkdir(parents=True, exist_ok=True)
    pooled = {name for pool in study.pools.values() for name in pool.datasets}
    for name, dataset in study.datasets.items():
        job = PrepareJob(dataset=dataset, pooled=name in pooled, **dict(_cohorts_job(study, name)))
        job.write(dataset_job_path(name))
    for name, pool in study.pools.items():
        PoolJob(pool=pool, **dict(_cohorts_job(study, name))).write(dataset_job_path(name))


def _code_problems(study: Study) -> Iterator[str]:
    if study.code.resolve() != PACKAGE.resolve():
        yield f"code: DVC would watch {study.code}, but the code that runs is in {PACKAGE}"


def _unknown_steps(study: Study) -> Iterator[str]:
    def check(key: str, registry: Registry[Any], *steps: Step) -> Iterator[str]:
        for step in steps:
            try:
                registry.bind(step)
            except InputError as error:
                yield f"{key}: {error}"

    for name, dataset in study.datasets.items():
        yield from check(f"datasets.{name}.reader", READ, dataset.reader)
    for name, probe in study.probes.items():
        yield from check(f"probes.{name}", PREPROCESSING, *probe.before, *probe.after)
    for name, variant in study.variants.items():
        yield from check(f"variants.{name}.model", GRADERS, variant.model)
        yield from check(f"variants.{name}.loss", LOSSES, variant.loss)
    for name, segmenter in study.segmenters.items():
        yield from check(f"segmenters.{name}.sampling", SAMPLERS, segmenter.sampling)
        yield from check(f"segmenters.{name}.model", SEGMENTERS, segmenter.model)
        yield from check(f"segmenters.{name}.loss", SEGMENTATION_LOSSES, segmenter.loss)
    for kind, recipes in (("variants", study.variants), ("segmenters", study.segmenters)):
        for name, recipe in recipes.items():
            key = f"{kind}.{name}"
            yield from check(f"{key}.preprocessing", PREPROCESSING, *recipe.preprocessing)
            yield from check(f"{key}.augmentation", AUGMENTATIONS, *recipe.augmentation)
            yield from check(f"{key}.optimiser", OPTIMISERS, recipe.optimiser)
            yield from check(f"{key}.schedule", SCHEDULES, recipe.schedule)


def _unworkable_variants(study: Study) -> Iterator[str]:
    live = {variant_of(run) for run in study.runs.live}
    for name, variant in study.variants.items():
        size = output_size(variant.preprocessing)
        if size is None:
            yield f"variants.{name}.preprocessing: must give one square size; end with resize"
            continue
        for probe in variant.probes:
            if output_size(study.preprocessing_of(name, probe)) != size:
                yield f"probes.{probe}: must leave the images of {name} at {size} px"
        if name in live:
            if (weights := variant.model.settings.get("weights")) and not Path(
                str(weights)
            ).is_file():
                yield f"variants.{name}.model: there is no file {weights}"
            try:
                blueprint = Blueprint(size, int(variant.reads_features))
                model = GRADERS.bind(variant.model)(blueprint)
                if variant.train_size:
                    check_size(model, variant.train_size, blueprint.features)
            except InputError as error:
                yield f"variants.{name}.model: {error}"


def _unworkable_segmenters(study: Study) -> Iterator[str]:
    live = {variant_of(run) for run in study.segmenter_runs.live}
    frame = np.zeros((300, 400, 3), np.uint8)
    for name, segmenter in study.segmenters.items():
        if preprocessor(segmenter.preprocessing)(frame).shape != frame.shape:
            yield f"segmenters.{name}.preprocessing: must keep the size; use diameter to scale"
        if name in live:
            try:
                SEGMENTERS.bind(segmenter.model)(len(segmenter.lesions), False)
            except InputError as error:
                yield f"segmenters.{name}.model: {error}"


def _missing_datasets(study: Study) -> Iterator[str]:
    for name, dataset in study.datasets.items():
        if name not in study.synthetic and not any(dataset.path.glob("*")):
            obtain = READERS[dataset.reader.name].obtain
            yield f"{name}: {obtain}. Put it, or a link to it, at {dataset.path}"


def _cohorts_job(study: Study, source: str) -> CohortsJob:
    cohorts = {name: cohort for name, cohort in study.cohorts.items() if cohort.dataset == source}
    preprocessings: dict[str, list[Steps]] = {name: [] for name in cohorts}
    for run in sorted(study.runs.live):
        variant = study.variants[variant_of(run)]
        plain = [variant.train_on, variant.validate_on, *study.masked_cohorts_of(run)]
        plain += variant.lesion_stage_cohorts
        for cohort, probe in [*((x, None) for x in plain), *study.results_of(run).values()]:
            steps = study.preprocessing_of(variant_of(run), probe)
            if cohort in cohorts and steps not in preprocessings[cohort]:
                preprocessings[cohort].append(steps)
    return CohortsJob(cohorts=cohorts, preprocessings=preprocessings)
