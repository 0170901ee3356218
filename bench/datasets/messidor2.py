"""Messidor-2, with the adjudicated grades in Kaggle's layout or in Google's."""

from pathlib import Path

from bench.cells import parse_reference_grade
from bench.datasets.folders import find, join, photographs, require
from bench.datasets.manifest import Label, Manifest
from bench.tables import read_table

_GOOGLE_COLUMNS = {"image_id": "id_code", "adjudicated_dr_grade": "diagnosis"}


def read_messidor2(folder: Path) -> Manifest:
    grades = require(folder, ["messidor_data.csv"])
    table = read_table(grades, ["id_code", "diagnosis"], _GOOGLE_COLUMNS)
    pairs = find(folder, ["messidor-2.csv"])
    patient_of = _patients(pairs) if pairs else {}
    rows = zip(
        table.images("id_code"), table.parse("diagnosis", parse_reference_grade), strict=True
    )
    labels = [Label(image, grade, patient=patient_of.get(image)) for image, grade in rows]
    return join(labels, photographs(folder), folder)


def _patients(pairs: Path) -> dict[str, str]:
    """Each image's patient, named after the left eye."""
    table = read_table(pairs, ["left", "right"])
    eyes = zip(table.images("left"), table.images("right"), strict=True)
    return {image: left for left, right in eyes for image in (left, right)}
