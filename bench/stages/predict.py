"""Predict every cohort and probe with one run's weights. No label is read."""

from bench import layout
from bench.console import say
from bench.datasets.arrays import load_view, preprocessed
from bench.imaging.preprocessing import output_size
from bench.models.graders import GRADERS
from bench.results.predictions import write_predictions
from bench.results.record import PredictedImages, Record
from bench.stages.jobs import PredictJob, run_job_path
from bench.training.checkpoint import load_weights
from bench.training.device import place, set_up_device
from bench.training.grading import infer


def run(name: str) -> None:
    job = PredictJob.read(run_job_path(name, "predict"))
    record = Record.read(layout.MODELS / name / layout.RECORD_NAME)
    device = set_up_device()
    model = GRADERS.bind(record.recipe.model)(output_size(record.recipe.preprocessing), False)
    model.load_state_dict(load_weights(layout.MODELS / name / layout.WEIGHTS_NAME))
    model = place(model, device)

    folder = layout.PREDICTIONS / name
    predicted = {}
    for result, target in job.targets.items():
        index = target.images.index()
        logits = infer(model, load_view(index, preprocessed(target.preprocessing)), device, result)
        probabilities = logits.cpu().double().softmax(dim=1).numpy()
        write_predictions(folder / f"{result}.csv", index.ids, probabilities)
        predicted[result] = PredictedImages(
            images_fingerprint=index.fingerprint, preprocessing=target.preprocessing
        )
        say(f"{name}: predicted {result}")
    # Last, so that a folder with a record is a finished one.
    record.model_copy(update={"predicted": predicted}).write(folder / layout.RECORD_NAME)
