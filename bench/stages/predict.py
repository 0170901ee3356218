"""All that needs a run's weights: predictions, Grad-CAM grids and cost. No label is read."""

import numpy as np

from bench import layout
from bench.console import say
from bench.inference.grad_cam import with_shuffled_weights
from bench.inference.grader import TrainedGrader
from bench.results.heat import Heat, heat_path
from bench.results.predictions import write_predictions
from bench.results.record import PredictedImages, Record
from bench.stages.examples import load_examples
from bench.stages.jobs import CohortImages, PredictJob, run_job_path
from bench.training.checkpoint import discard_checkpoints
from bench.training.device import set_up_device

# Drawn without labels. The site finds right and wrong cases among them.
_SAMPLED_FOR_GRAD_CAM = 48


def run(name: str) -> None:
    job = PredictJob.read(run_job_path(name, "predict"))
    record = Record.read(layout.MODELS / name / layout.RECORD_NAME)
    grader = TrainedGrader.load(layout.MODELS / name, record, set_up_device())
    discard_checkpoints(name)

    folder = layout.PREDICTIONS / name
    predicted, cost = {}, None
    for result, target in job.targets.items():
        index = target.images.index()
        examples = load_examples(index, target.preprocessing, record.recipe.features)
        images = record.held_out_images if result == layout.HELD_OUT else index.ids
        outputs = grader.grade(examples, result, np.searchsorted(index.ids, images))
        write_predictions(folder / f"{result}.csv", images, outputs)
        predicted[result] = PredictedImages(
            images_fingerprint=index.fingerprint, preprocessing=target.preprocessing
        )
        cost = cost or grader.cost(examples)
        say(f"{name}: predicted {result}")
    for cohort in job.sampled:
        _explain(grader, record, cohort, against_masks=False)
    for cohort in job.masked:
        _explain(grader, record, cohort, against_masks=True)
    # Last, so that a folder with a record is a finished one.
    record.model_copy(update={"predicted": predicted, "cost": cost}).write(
        folder / layout.RECORD_NAME
    )


def _explain(
    grader: TrainedGrader, record: Record, cohort: CohortImages, against_masks: bool
) -> None:
    index = cohort.index()
    examples = load_examples(index, record.recipe.preprocessing, record.recipe.features)
    paths = [entry.path for entry in index.images]
    rows, control = np.arange(len(examples)), None
    if against_masks:
        # The evidence for disease, since that for "no DR" is not meant to lie on lesions.
        grids = grader.heat(examples, paths, rows)
        shuffled = TrainedGrader(with_shuffled_weights(grader.model), record, grader.device)
        control = shuffled.heat(examples, paths, rows)
    else:
        rows = np.random.default_rng(0).permutation(rows)[:_SAMPLED_FOR_GRAD_CAM]
        grids = grader.heat(examples, paths, rows, grader.grade(examples, None, rows).grade)
    if grids is not None:
        heat = Heat([index.images[row].image for row in rows], grids, control)
        heat.write(heat_path(record.run, cohort.cohort), record.synthetic)
