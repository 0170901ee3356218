"""The predictions file, which is all that the later stages know of a model."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bench.errors import refuse
from bench.icdr import GRADES
from bench.results.answers import ANSWER_COLUMNS, Answers, Reading, answers_in
from bench.stats.inputs import Outputs
from bench.tables.cells import (
    as_cell,
    from_cell,
    with_causes,
)
from bench.tables.reading import ALIASES, Table, read_table
from bench.tables.writing import write_table

COLUMNS = ["image", *ANSWER_COLUMNS]
UNGRADABLE_ROW = ["ungradable", 1, *[""] * (1 + GRADES)]

_ALSO_READ = ("patient", "eye", "visit", "gradable", "ungradable", "flags")


@dataclass(frozen=True)
class Predictions:
    table: Table
    reading: Reading

    @cached_property
    def images(self) -> list[str]:
        return self.table.images(parser=from_cell)

    @property
    def ignored_columns(self) -> list[str]:
        read = [*COLUMNS, *_ALSO_READ, *["oedema"] * self.reading.or_oedema]
        return [name for name in self.table.columns if name not in read]

    def answers_for(self, graded: Sequence[str], known: Collection[str]) -> Answers:
        """For the graded images, in their order. Every row must be a known image."""
        position = self.positions(self.images, known)
        self.require(graded, position)
        return self.answers([position[image] for image in graded])

    def positions(self, names: Sequence[str], known: Collection[str]) -> dict[str, int]:
        """Each row's position, by its name, which the labels must know."""
        position = {name: at for at, name in enumerate(names)}
        strangers = sorted(position.keys() - set(known), key=position.__getitem__)
        causes = zip(strangers, with_causes(strangers, known), strict=True)
        refuse(
            f"{self.table.path}: the labels lack these; correct their names or remove their rows",
            [f"row {self.table.rows[position[name]]}: {cause}" for name, cause in causes],
        )
        return position

    def require(self, graded: Iterable[str], position: Mapping[str, int], advice: str = "") -> None:
        refuse(
            f"{self.table.path}: these are graded and have no prediction; add their rows{advice}",
            [name for name in dict.fromkeys(graded) if name not in position],
        )

    def answers(self, positions: Sequence[int]) -> Answers:
        return answers_in(self.table, positions, self.reading)


def prediction_rows(outputs: Outputs) -> list[list[object]]:
    """Each image's cells after its name."""
    assert outputs.probabilities is not None
    assert outputs.grade is not None
    assert outputs.refer is not None
    assert outputs.score is not None
    # Significant digits, not decimals: under shift, tiny probabilities still rank the images.
    return [
        [grade, int(refer), *(f"{value:.5g}" for value in (score, *row))]
        for grade, refer, score, row in zip(
            outputs.grade, outputs.refer, outputs.score, outputs.probabilities, strict=True
        )
    ]


def write_predictions(path: Path, images: Sequence[str], outputs: Outputs) -> None:
    rows = zip(images, prediction_rows(outputs), strict=True)
    write_table(path, COLUMNS, ([as_cell(image), *cells] for image, cells in rows))


def read_predictions(
    path: Path,
    reading: Reading | None = None,
    columns: Mapping[Any, str] | None = None,
    by_patient: bool = False,
) -> Predictions:
    """Read anyone's predictions: an image or a patient column, and any of the other columns."""
    key = ("image", "patient") if by_patient else "image"
    return Predictions(read_table(path, [key], ALIASES, columns), reading or Reading())
