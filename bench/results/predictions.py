"""The predictions file, which is all that the later stages know of a model."""

import csv
import io
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.cells import PHOTOGRAPH_SUFFIXES, parse_grade, parse_image, parse_number
from bench.errors import InputError, refuse
from bench.files import write_text
from bench.icdr import GRADES
from bench.stats.inputs import Floats, Outputs
from bench.tables import Table, read_table

_PROBABILITY_COLUMNS = [f"p{grade}" for grade in range(GRADES)]
_COLUMNS = ["image", "predicted", "refer", "score", *_PROBABILITY_COLUMNS]
_ALIASES = {"id_code": "image", "image_id": "image"}
_DECISIONS = {"no": False, "false": False, "yes": True, "true": True}
_SUM_TOLERANCE = 0.026  # five probabilities, each rounded to two decimals
_FORMULA_STARTS = ("=", "+", "-", "@", "'")


@dataclass(frozen=True)
class Predictions:
    table: Table
    images: list[str]

    @property
    def ignored_columns(self) -> list[str]:
        return [name for name in self.table.columns if name not in _COLUMNS]

    def of(self, graded: Sequence[str], known: Collection[str]) -> Outputs:
        """The outputs for the graded images, in their order. Every row must be a known image."""
        path, position = self.table.path, {image: at for at, image in enumerate(self.images)}
        strangers = sorted(position.keys() - set(known), key=position.__getitem__)
        refuse(
            f"{path}: the labels lack these images; correct their names or remove their rows",
            [f"row {self.table.rows[position[image]]}: {image}" for image in strangers],
        )
        refuse(
            f"{path}: these graded images have no prediction; add a row for each",
            [image for image in graded if image not in position],
        )
        return _outputs(self.table.select([position[image] for image in graded]))


def write_predictions(path: Path, images: Sequence[str], probabilities: Floats) -> None:
    outputs = Outputs.complete(probabilities=probabilities)
    assert outputs.grade is not None
    assert outputs.refer is not None
    assert outputs.score is not None
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for row, image in enumerate(images):
        # Significant digits, not decimals: under shift, tiny probabilities still rank the images.
        numbers = (f"{value:.5g}" for value in (outputs.score[row], *probabilities[row]))
        writer.writerow([_as_cell(image), outputs.grade[row], int(outputs.refer[row]), *numbers])
    write_text(path, text.getvalue())


def read_predictions(path: Path) -> Predictions:
    """Read anyone's predictions: an image column, and any of the other columns."""
    table = read_table(path, ["image"], _ALIASES)
    return Predictions(table, table.images(parser=_from_cell))


def _outputs(table: Table) -> Outputs:
    parsers = {"predicted": parse_grade, "refer": _parse_decision, "score": parse_number}
    given = {
        column: np.array(table.parse(column, parser))
        for column, parser in parsers.items()
        if column in table.columns
    }
    probabilities = _probabilities(table)
    if not given and probabilities is None:
        raise InputError(
            f"{table.path}: no column holds predictions; name one predicted, refer or score, "
            "or give p0 to p4"
        )
    return Outputs.complete(
        given.get("predicted"), given.get("refer"), given.get("score"), probabilities
    )


def _as_cell(image: str) -> str:
    """An apostrophe marks a name that a spreadsheet would run, or that we would shorten."""
    risky = image.startswith(_FORMULA_STARTS) or image.lower().endswith(PHOTOGRAPH_SUFFIXES)
    return f"'{image}" if risky else image


def _from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") else parse_image(cell)


def _probabilities(table: Table) -> Floats | None:
    missing = [column for column in _PROBABILITY_COLUMNS if column not in table.columns]
    if missing == _PROBABILITY_COLUMNS:
        return None
    refuse(f"{table.path}: give all five probabilities or none; these columns are missing", missing)
    values = np.column_stack([table.parse(c, _parse_probability) for c in _PROBABILITY_COLUMNS])
    sums = values.sum(axis=1)
    refuse(
        f"{table.path}: p0 to p4 must add up to 1",
        [
            f"row {table.rows[row]} adds up to {sums[row]:.3g}"
            for row in np.flatnonzero(abs(sums - 1) > _SUM_TOLERANCE)
        ],
    )
    return np.asarray(values / sums[:, None], np.float64)


def _parse_decision(cell: str) -> bool:
    with suppress(ValueError):
        if (number := parse_number(cell)) in (0, 1):
            return bool(number)
    if cell.casefold() not in _DECISIONS:
        raise ValueError("is not a decision; write 1 to refer, and 0 not to")
    return _DECISIONS[cell.casefold()]


def _parse_probability(cell: str) -> float:
    number = parse_number(cell)
    if not 0 <= number <= 1:
        raise ValueError("is not a probability from 0 to 1")
    return number
