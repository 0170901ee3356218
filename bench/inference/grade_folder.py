"""Grading loose photographs, a few at a time."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from bench import layout
from bench.console import say
from bench.datasets.decoding import each_photograph
from bench.errors import InputError
from bench.imaging.decode import Photograph, Pixels
from bench.imaging.overlays import heat_strip, save_picture
from bench.imaging.preprocessing import photograph_preprocessor
from bench.imaging.quality import screen
from bench.imaging.spectrum import fft_bands
from bench.inference.grader import TrainedGrader
from bench.inference.segmenter import TrainedSegmenter
from bench.results.documents import as_json
from bench.results.predictions import COLUMNS, UNGRADABLE_ROW, prediction_rows
from bench.results.record import Record, SegmenterRecord
from bench.results.segmentations import feature_names, large_enough
from bench.tables.cells import as_cell
from bench.tables.writing import refuse_other_table, write_table
from bench.training.device import set_up_device
from bench.training.grading import Examples

_AT_ONCE = 128  # a whole number of batches, so that they are the pipeline's batches
_GRAD_CAM_SIDE = 512


@dataclass(frozen=True)
class _Seen:
    pixels: Pixels
    features: list[float]
    flags: list[str]


def grade_folder(
    folder: Path, record: Record, paths: Mapping[str, Path], out: Path, grad_cam: Path | None
) -> list[str]:
    """Write the table. Returns why each unreadable photograph was so; its row says to refer."""
    segmenter = _segmenter_record(folder, record)
    lesions = feature_names(segmenter.recipe.lesions) if segmenter else []
    header = [*COLUMNS, *lesions, "flags"]
    refuse_other_table(out, header)
    grader = TrainedGrader.load(folder, record, set_up_device())
    seen = zip(
        paths,
        each_photograph([*paths.values()], _reader(folder, record, segmenter), "Grading"),
        strict=True,
    )
    rows: dict[str, list[object]] = {}
    unreadable, flagged = [], 0
    while chunk := dict(islice(seen, _AT_ONCE)):
        read = {image: x for image, x in chunk.items() if isinstance(x, _Seen)}
        unreadable += [str(x) for x in chunk.values() if isinstance(x, InputError)]
        rows |= {image: [*UNGRADABLE_ROW, *[""] * len(lesions), "unreadable"] for image in chunk}
        if not read:
            continue
        features = np.array([x.features for x in read.values()], np.float32)
        examples = Examples(np.array([x.pixels for x in read.values()]), features)
        outputs = grader.grade(examples, None)
        for (image, x), row in zip(read.items(), prediction_rows(outputs), strict=True):
            rows[image] = [*row, *map(_cell, x.features[: len(lesions)]), "; ".join(x.flags)]
            flagged += bool(x.flags)
        if grad_cam:
            grids = grader.heat(
                examples, [paths[x] for x in read], np.arange(len(read)), outputs.grade
            )
            if grids is None:
                raise InputError(
                    f"{record.run} has no map over the whole photograph; leave out --grad-cam"
                )
            for image, grid in zip(read, grids, strict=True):
                strip = heat_strip(Photograph(paths[image]).reduced(), grid, _GRAD_CAM_SIDE)
                save_picture(grad_cam / f"{image}.grad-cam.jpg", strip)
    write_table(out, header, ([as_cell(image), *cells] for image, cells in rows.items()))
    if flagged:
        say(f"The quality screen flagged {flagged:,} of the {len(paths):,} photographs")
    return unreadable


def _segmenter_record(folder: Path, record: Record) -> SegmenterRecord | None:
    if not (run := record.recipe.features.lesions_from):
        return None
    if not (within := folder / layout.SEGMENTER_NAME).is_dir():
        raise InputError(
            f"{record.run} reads the lesions that {run} finds; copy that run's folder to {within}"
        )
    return SegmenterRecord.read(within / layout.RECORD_NAME)


def _reader(
    folder: Path, record: Record, own: SegmenterRecord | None
) -> Callable[[Photograph], _Seen]:
    """From a photograph to what the run reads of it, as its record says."""
    preprocess = photograph_preprocessor(record.recipe.preprocessing)
    features = record.recipe.features
    measures: list[Callable[[Pixels], Iterable[float]]] = []
    if own:
        within = folder / layout.SEGMENTER_NAME
        segmenter = TrainedSegmenter.load(within, own.recipe, set_up_device())

        def lesions(image: Pixels) -> Iterable[float]:
            if not large_enough(image.shape[:2], features.least_side):
                return [math.nan] * record.features
            # Rounded as the features' file rounds them.
            return map(as_json, segmenter.features(image, own.thresholds))

        measures.append(lesions)
    if features.fft_bands:
        measures.append(fft_bands)
    return lambda photograph: _Seen(
        preprocess(photograph),
        [value for measure in measures for value in measure(photograph.whole())],
        screen(photograph),
    )


def _cell(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.6g}"
