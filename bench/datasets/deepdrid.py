"""DeepDRiD's regular fundus photographs. Its test part is read without grades."""

from pathlib import Path

from bench.datasets.folders import join, photographs, require
from bench.datasets.manifest import Label, Manifest
from bench.errors import refuse
from bench.icdr import Eye
from bench.tables.cells import parse_decision, parse_id, parse_reference_grade
from bench.tables.reading import read_table

_EYE_COLUMNS = ("left_eye_dr_level", "right_eye_dr_level")


def read_deepdrid(folder: Path) -> Manifest:
    return (
        _read_graded(folder, "train", "regular-fundus-training")
        + _read_graded(folder, "val", "regular-fundus-validation")
        + _read_ungraded(folder, "test", "Online-Challenge1&2-Evaluation")
    )


def _read_graded(folder: Path, part: str, official_name: str) -> Manifest:
    images = require(folder, [part, official_name])
    table = read_table(
        require(folder, [f"{images.name}.csv"]), ["patient_id", "image_id", *_EYE_COLUMNS]
    )
    # An image's grade is in whichever column is filled, whatever eye its name gives.
    lefts, rights = (table.parse(column, parse_reference_grade) for column in _EYE_COLUMNS)
    filled = [{left, right} - {None} for left, right in zip(lefts, rights, strict=True)]
    refuse(
        f"{table.path}: these rows grade both eyes; keep the grade of the eye in the photograph",
        [f"row {row}" for row, grades in zip(table.rows, filled, strict=True) if len(grades) > 1],
    )
    rows = zip(
        table.images("image_id"),
        lefts,
        rights,
        table.parse("patient_id", parse_id),
        table.optional("overall_quality", lambda cell: not parse_decision(cell) if cell else None),
        strict=True,
    )
    labels = [
        Label(image, right if left is None else left, part, patient, _eye(left, right), poor)
        for image, left, right, patient, poor in rows
    ]
    return join(labels, photographs(images), images)


def _eye(left: int | None, right: int | None) -> Eye | None:
    if (left is None) == (right is None):
        return None
    return "right" if left is None else "left"


def _read_ungraded(folder: Path, part: str, official_name: str) -> Manifest:
    paths = photographs(require(folder, [part, official_name]))
    labels = [Label(image, None, part, patient=image.partition("_")[0]) for image in paths]
    return Manifest(labels, paths, left_out={})
