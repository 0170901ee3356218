"""Train one run, and write its weights and its record."""

import shutil
from collections.abc import Collection
from pathlib import Path

import numpy as np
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
    fit_scaling,
    referral_threshold,
    with_lesion_stage,
)
from bench.training.loop import best_epoch, fit
from bench.training.provenance import provenance


def run(name: str) -> None:
    job = TrainJob.read(run_job_path(name, "train"))
    recipe, folder = job.recipe, layout.MODELS / name
    device = set_up_device()
    validation = _graded(job.validation, recipe, ())
    if recipe.refer_at_sensitivity and validation.grades.max() < REFERABLE_FROM:
        raise InputError(
            f"{name}: refer_at_sensitivity needs referable eyes, and {recipe.validate_on} has none"
        )
    stage = job.lesion_stage
    fitted_on = _measured(stage, recipe) if stage else None
    origin = provenance(device)
    say(f"Training {name} on {origin.device}")
    model, curve = _train_network(name, job.of_the_network, device)
    if fitted_on:
        model = with_lesion_stage(model, recipe, fitted_on, device)
    record = Record(
        run=name,
        seed=job.seed,
        synthetic=job.synthetic,
        recipe=recipe,
        pretrained_weights=pretrained_source(model, recipe.model),
        parameters=sum(parameter.numel() for parameter in model.parameters()),
        features=validation.examples.features.shape[1],
        referral_threshold=referral_threshold(model, recipe, validation, device),
        data=describe_data(job.train, job.validation, *([stage.cohort] if stage else [])),
        held_out_images=tuple(job.held_out),
        provenance=origin,
        training_seconds=round(sum(epoch.seconds for epoch in curve), 1),
        best_epoch=best_epoch(curve, recipe.select_by).number,
        curve=tuple(curve),
    )
    save_weights(folder / layout.WEIGHTS_NAME, copy_weights(model))
    _copy_what_it_needs(job, folder)
    record.write(folder / layout.RECORD_NAME)


def _train_network(name: str, job: TrainJob, device: torch.device) -> tuple[nn.Module, list[Epoch]]:
    recipe = job.recipe
    train = _graded(job.train, recipe, set(job.held_out))
    validation = _graded(job.validation, recipe, ())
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


def _graded(cohort: LabelledCohort, recipe: Recipe, held_out: Collection[str]) -> GradedExamples:
    labels = cohort.labels()
    grades = [
        None if x in held_out else y for x, y in zip(labels.images, labels.grades, strict=True)
    ]
    return GradedExamples.of(
        load_examples(cohort.index(), recipe.preprocessing, recipe.features), grades
    )


def _measured(stage: LesionStageJob, recipe: Recipe) -> GradedExamples:
    data = _graded(stage.cohort, recipe, set(stage.left_out))
    kept = ~np.isnan(data.examples.features[data.rows, 0])
    if len(set(data.grades[kept])) < 2:
        raise InputError(
            f"fit_on needs two grades among the images of {stage.cohort.cohort} that reach "
            f"least_side and did not train {recipe.features.lesions_from}; choose another cohort"
        )
    return GradedExamples(data.examples, data.rows[kept], data.grades[kept])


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
