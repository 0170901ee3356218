"""drbench from Python: `score` does what `drbench score` does."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.datasets.label_table import labels_in, read_label_table
from bench.datasets.manifest import Label
from bench.datasets.prepared import LabelTable
from bench.datasets.readers import recognise
from bench.errors import InputError, refuse, unknown
from bench.results.documents import Document, as_json
from bench.results.predictions import read_predictions
from bench.stats.analysis import Analysis, analyse
from bench.stats.curves import Curves, curves
from bench.stats.estimate import Estimate
from bench.tables import column_key

__all__ = ["Analysis", "Curves", "Estimate", "InputError", "Scored", "score"]

_MOST_GROUPS = 20
_NOT_GROUPS = ("image", "grade", "patient")


@dataclass(frozen=True)
class Scored:
    analysis: Analysis
    curves: Curves
    ungraded: list[str]  # images that the reference could not grade, and so are left out
    parts_left_out: list[str]  # parts of the dataset for which there is no prediction at all
    ignored_columns: list[str]  # of the predictions

    def as_json(self) -> Document:
        """The analysis as a metrics file holds it."""
        left_out = {
            "ungraded": len(self.ungraded),
            "parts_left_out": self.parts_left_out,
            "ignored_columns": self.ignored_columns,
        }
        document: Document = as_json(left_out | vars(self.analysis))
        return document


def score(
    predictions: str | Path,
    labels: str | Path,
    *,
    by: Sequence[str] | None = None,
    temperature: float | None = None,
) -> Scored:
    """Analyse a predictions table against a label table, or against a dataset's folder.

    `by` names the label table's columns to break results down by. By default those are all its
    further columns that have 2 to 20 recurring values. `temperature` is one fitted on other data.
    Bad input raises InputError.
    """
    if temperature is not None and not 0 < temperature < float("inf"):
        raise InputError(f"the temperature must be above 0, and is {temperature}")
    given = read_predictions(Path(predictions))
    every_label, columns = _read_labels(Path(labels))

    predicted = set(given.images)
    parts = {label.part for label in every_label}
    scored_parts = {label.part for label in every_label if label.image in predicted}
    table = LabelTable.of([label for label in every_label if label.part in scored_parts])
    graded = table.graded
    if table.images and not graded:
        raise InputError(f"{labels}: none of the predicted images has a reference grade")
    outputs = given.of(graded, table.images)

    reference = table.reference()
    groups = {name: [values[image] for image in graded] for name, values in columns.items()}
    return Scored(
        analysis=analyse(outputs, reference, groups=_choose(groups, by), temperature=temperature),
        curves=curves(outputs, reference),
        ungraded=sorted(set(table.images) - set(graded)),
        parts_left_out=sorted(parts - scored_parts),
        ignored_columns=given.ignored_columns,
    )


def _read_labels(path: Path) -> tuple[list[Label], dict[str, dict[str, str]]]:
    """The labels, and each further column's value by image."""
    if path.is_dir():
        labels = recognise(path).read(path).labels
        return labels, {"part": {label.image: label.part for label in labels}}
    table = read_label_table(path)
    labels = labels_in(table)
    return labels, {
        name: {label.image: cell or "(empty)" for label, cell in zip(labels, cells, strict=True)}
        for name, cells in table.columns.items()
        if name not in _NOT_GROUPS
    }


def _choose(columns: dict[str, list[str]], by: Sequence[str] | None) -> dict[str, list[str]]:
    if by is None:
        return {name: x for name, x in columns.items() if _is_grouping(x)}
    names = [column_key(name) for name in by]
    problems = [unknown("column", name, columns) for name in names if name not in columns]
    refuse("The labels cannot be broken down that way", problems)
    return {name: columns[name] for name in names}


def _is_grouping(values: list[str]) -> bool:
    """Whether a column sorts images into groups, and does not name them one by one."""
    return 1 < len(set(values)) <= min(_MOST_GROUPS, len(values) / 2)
