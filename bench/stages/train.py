"""Train one run, and write its weights and its record."""

import shutil
from collections.abc import Collection
from pathlib import Path

import torch
from torch import nn

from bench import layout
from bench.config.recipe import Recipe
from bench.console import say
from bench.datasets.arrays import TRAITS, load_view, preprocessed
from bench.errors import InputError
from bench.icdr import REFERABLE_FROM
from bench.models.graders import GRADERS, Blueprint
from bench.models.pretrained import pretrained_source
from bench.results.record import Epoch, Record, SegmenterRecord
from bench.stages.examples import load_examples
from bench.stages.jobs import LabelledCohort, LesionStageJob, TrainJob, run_job_path
from bench.stages.training_data import describe_data
from bench.stats.inputs import Floats
from bench.training.balance import balanced_shares
from bench.training.checkpoint import checkpoint_path, copy_weights, save_weights
from bench.training.device import place, set_up_device
from bench.training.grading import (
    GradedExamples,
    GradingTask,
    fit_decisions,
    fit_scaling,
    with_lesion_stage,
)
from bench.training.loop import best_epoch, fit
from bench.training.provenance import provenance


def run(name: str) -> None:
    job = TrainJob.read(run_job_path(name, "train"))
    recipe, folder = job.recipe, layout.MODELS / name
    device = set_up_device()
    origin = provenance(device)
    # All is loaded first, so that no cohort is refused after hours of training.
    network_job, stage = job.of_the_network, job.lesion_stage
    train = _graded(job.train, network_job.recipe, set(job.held_out))
    validation = _for_threshold(job.validation, network_job.recipe)
    fitted_on = stage and _for_fitting(stage, recipe)
    stage_validation = stage and stage.validation and _for_threshold(stage.validation, recipe)

    say(f"Training {name} on {origin.device}")
    network, curve = _train_network(name, network_job, train, validation, device)
    model = with_lesion_stage(network, recipe, fitted_on, device) if fitted_on else network
    decisions = fit_decisions(network, recipe, validation, device)
    record = Record(
        run=name,
        seed=job.seed,
        synthetic=job.synthetic,
        recipe=recipe,
        pretrained_weights=pretrained_source(model, recipe.model),
        parameters=sum(parameter.numel() for parameter in model.parameters()),
        features=(fitted_on or train).examples.features.shape[1],
        cut_points=decisions.cut_points,
        referral_threshold=decisions.threshold,
        lesion_stage_threshold=stage_validation
        and fit_decisions(model, recipe, stage_validation, device).threshold,
        data=describe_data(*job.cohorts),
        held_out_images=tuple(job.held_out),
        provenance=origin,
        training_seconds=round(sum(epoch.seconds for epoch in curve), 1),
        best_epoch=best_epoch(curve, recipe.select_by).number,
        curve=tuple(curve),
    )
    save_weights(folder / layout.WEIGHTS_NAME, copy_weights(model))
    _copy_what_it_needs(job, folder)
    record.write(folder / layout.RECORD_NAME)


def _train_network(
    name: str,
    job: TrainJob,
    train: GradedExamples,
    validation: GradedExamples,
    device: torch.device,
) -> tuple[nn.Module, list[Epoch]]:
    recipe = job.recipe
    torch.manual_seed(job.seed)
    size, features = train.examples.images.shape[1], train.examples.features.shape[1]
    model = GRADERS.bind(recipe.model)(Blueprint(size, features, fetch_weights=True))
    fit_scaling(model, train)
    place(model, device)

    checkpoint = checkpoint_path(
        name, job.model_dump(mode="json"), preprocessed(recipe.preprocessing).key
    )
    task = GradingTask(recipe, train, validation, device, _shares(job, train))
    result = fit(model, task, recipe, job.seed, checkpoint)
    model.load_state_dict(result.best_weights)
    return model, result.curve


def _graded(cohort: LabelledCohort, recipe: Recipe, left_out: Collection[str]) -> GradedExamples:
    """Less any photographs that are too small for the lesions that the recipe reads."""
    labels = cohort.labels()
    examples = load_examples(cohort.index(), recipe.preprocessing, recipe.features)
    rows = zip(labels.images, labels.grades, examples.measured, strict=True)
    grades = [grade if measured and x not in left_out else None for x, grade, measured in rows]
    return GradedExamples.of(examples, grades)


def _for_threshold(cohort: LabelledCohort, recipe: Recipe) -> GradedExamples:
    data = _graded(cohort, recipe, ())
    if recipe.refer_at_sensitivity and not (data.grades >= REFERABLE_FROM).any():
        large = " that reach least_side; set threshold_on" * bool(recipe.features.least_side)
        raise InputError(f"for refer_at_sensitivity, {cohort.cohort} lacks referable eyes{large}")
    return data


def _for_fitting(stage: LesionStageJob, recipe: Recipe) -> GradedExamples:
    data = _graded(stage.cohort, recipe, set(stage.left_out))
    if len(set(data.grades)) < 2:
        raise InputError(
            f"fit_on needs two grades among the images of {stage.cohort.cohort} that reach "
            f"least_side and did not train {recipe.features.lesions_from}; choose another cohort"
        )
    return data


def _shares(job: TrainJob, train: GradedExamples) -> Floats | None:
    if not job.recipe.camera_balance:
        return None
    outlines = load_view(job.train.index(), TRAITS)["outline"][train.rows]
    return balanced_shares(outlines, train.grades, job.recipe.camera_balance)


def _copy_what_it_needs(job: TrainJob, folder: Path) -> None:
    """So that `drbench predict` needs nothing but the run's folder."""
    for path in job.own_files:
        if path.suffix == ".py":
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / path)
    segmenter = job.recipe.features.lesions_from
    if segmenter and (here := layout.MODELS / segmenter / layout.RECORD_NAME).is_file():
        measured = SegmenterRecord.read(layout.SEGMENTATIONS / segmenter / layout.RECORD_NAME)
        if SegmenterRecord.read(here).networks == measured.networks:
            shutil.copytree(here.parent, folder / layout.SEGMENTER_NAME, dirs_exist_ok=True)
