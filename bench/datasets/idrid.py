"""IDRiD's part B, the graded images."""

from pathlib import Path

from bench.cells import parse_reference_grade
from bench.datasets.folders import join, photographs, require
from bench.datasets.manifest import Label, Manifest
from bench.tables import read_table


def read_idrid(folder: Path) -> Manifest:
    # Parts A and C repeat the names of part B's folders, so look only inside B.
    grading = require(folder, ["B. Disease Grading"])
    train = _read_part(
        "train",
        require(grading, ["a. Training Set"]),
        require(grading, ["a. IDRiD_Disease Grading_Training Labels.csv"]),
    )
    test = _read_part(
        "test",
        require(grading, ["b. Testing Set"]),
        require(grading, ["b. IDRiD_Disease Grading_Testing Labels.csv"]),
    )
    return train + test


def _read_part(part: str, images: Path, grades: Path) -> Manifest:
    table = read_table(grades, ["image_name", "retinopathy_grade"])
    rows = zip(
        table.images("image_name"),
        table.parse("retinopathy_grade", parse_reference_grade),
        strict=True,
    )
    # Both parts number their images from IDRiD_001.
    labels = [Label(f"{part}/{image}", grade, part) for image, grade in rows]
    return join(labels, photographs(images, prefix=f"{part}/"), images)
