"""Apply one segmenter's run: count it against masks, and measure lesions for the graders."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import layout
from bench.console import progress, say
from bench.files import code_digest, digest, file_digest
from bench.imaging.decode import decode
from bench.inference.counting import count_images
from bench.inference.segmenter import TrainedSegmenter
from bench.lesions import Lesion
from bench.results.documents import write_document
from bench.results.record import SegmenterRecord
from bench.results.segmentations import (
    features_path,
    large_enough,
    predicted_masks_path,
    write_features,
    write_predicted_masks,
)
from bench.stages.jobs import MeasuredCohort, SegmentJob, SegmentTarget, segmenter_job_path
from bench.stats.pixel_counts import Logits, above
from bench.training.checkpoint import discard_checkpoints
from bench.training.device import set_up_device

_CODE = (
    *(f"inference/{name}.py" for name in ("counting", "segmenter", "windows")),
    *(
        f"imaging/{x}.py"
        for x in ("decode", "disc", "field_of_view", "frame", "masks", "preprocessing")
    ),
    *("stats/pixel_counts.py", "results/segmentations.py", "stages/segment.py"),
)


def run(name: str) -> None:
    job = SegmentJob.read(segmenter_job_path(name, "segment"))
    work = Segmenting(name)
    discard_checkpoints(name)
    for result, target in job.targets.items():
        work.once(result, target.model_dump(), partial(work.count, result, target))
    for cohort in job.features:
        work.once(
            f"the lesions of {cohort.cohort}", cohort.model_dump(), partial(work.measure, cohort)
        )

    fingerprints = {
        "segmented": {result: x.cohort.fingerprint for result, x in job.targets.items()},
        "measured": {x.cohort: x.images_fingerprint for x in job.features},
    }
    # Last, so that a folder with a record is a finished one.
    work.record.model_copy(update=fingerprints).write(
        layout.SEGMENTATIONS / name / layout.RECORD_NAME
    )


class Segmenting:
    def __init__(self, run: str) -> None:
        self._run = run
        self._model = layout.MODELS / run
        self.record = SegmenterRecord.read(self._model / layout.RECORD_NAME)
        self._segmenter = TrainedSegmenter.load(self._model, self.record.recipe, set_up_device())
        settings = self.record.model_dump(include={"recipe", "thresholds", "synthetic"})
        files = [
            file_digest(self._model / x) for x in (layout.WEIGHTS_NAME, f"{layout.HELD_OUT}.json")
        ]
        self._key = digest(files, settings, code_digest(*_CODE))

    def once(self, title: str, inputs: object, write: Callable[[Path], None]) -> None:
        """A cohort can take hours, so each is kept: a rerun, or a new cohort, repeats none."""
        kept = layout.SEGMENTED / self._run / digest(self._key, title, inputs)
        if not kept.exists():
            unfinished = kept.with_suffix(".partial")
            unfinished.mkdir(parents=True, exist_ok=True)
            write(unfinished)
            unfinished.rename(kept)
        shutil.copytree(kept, layout.SEGMENTATIONS / self._run, dirs_exist_ok=True)
        say(f"{self._run}: finished {title}")

    def count(self, result: str, target: SegmentTarget, folder: Path) -> None:
        cohort, path = target.cohort, folder / f"{result}.json"
        if result == layout.HELD_OUT:
            shutil.copyfile(self._model / path.name, path)  # counted to choose the thresholds
            return

        def keep_masks(image: str, maps: dict[Lesion, Logits]) -> None:
            masks = {x: above(logits, self.record.thresholds[x]) for x, logits in maps.items()}
            write_predicted_masks(predicted_masks_path(folder, cohort.cohort, image), masks)

        images = cohort.index().only(target.images)
        keep = None if target.reduced_to else keep_masks
        counts = count_images(self._segmenter, images, cohort.masks(), target.reduced_to, keep)
        write_document(path, counts, self.record.synthetic)

    def measure(self, cohort: MeasuredCohort, folder: Path) -> None:
        record, found = self.record, {}
        for entry in progress(cohort.index().images, cohort.cohort):
            image = decode(entry.path)
            if large_enough(image.shape[:2], cohort.least_side):
                found[entry.image] = self._segmenter.features(image, record.thresholds)
        path = features_path(folder, cohort.cohort)
        write_features(path, found, record.recipe.lesions, record.synthetic)
