"""The one reader of label and prediction tables. Every cell stays text until a column is parsed."""

import csv
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import clevercsv

from bench.errors import InputError, refuse

T = TypeVar("T")

PHOTOGRAPH_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff")
_DIALECT_SAMPLE_CHARS = 20_000


def parse_image(cell: str) -> str:
    """An image id: the file's name without its extension."""
    if not cell:
        raise ValueError("is empty, and must name an image")
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", cell):
        raise ValueError("is an id that a spreadsheet rewrote as a number; import it as text")
    cell = unicodedata.normalize("NFC", cell)
    stem, dot, suffix = cell.rpartition(".")
    return stem if dot + suffix.lower() in PHOTOGRAPH_SUFFIXES else cell


def parse_number(cell: str) -> float:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError("is not a number")
    return number


@dataclass(frozen=True)
class Table:
    path: Path
    rows: list[int]  # as a spreadsheet numbers them
    columns: dict[str, list[str]]

    def parse(self, column: str, parser: Callable[[str], T]) -> list[T]:
        """Parse a column. The parser's ValueErrors become one error that names the rows."""
        values, problems = [], []
        for row, cell in zip(self.rows, self.columns[column], strict=True):
            try:
                values.append(parser(cell))
            except ValueError as error:
                problems.append(f"row {row}: {cell!r} {error}")
        refuse(f"{self.path}: correct the column {column!r}", problems)
        return values

    def images(
        self, column: str = "image", parser: Callable[[str], str] = parse_image
    ) -> list[str]:
        """A column of image ids, each of which may stand only once."""
        images = self.parse(column, parser)
        rows_of = defaultdict(list)
        for row, image in zip(self.rows, images, strict=True):
            rows_of[image].append(str(row))
        refuse(
            f"{self.path}: keep one row for each image",
            [
                f"{image} is in rows {', '.join(rows)}"
                for image, rows in rows_of.items()
                if rows[1:]
            ],
        )
        return images


def read_table(
    path: Path, required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> Table:
    """Read a delimited table, whose header is the first row that holds the required columns.

    Column names are matched as `column_key` spells them, after `aliases` has renamed them.
    """
    aliases = aliases or {}
    numbered = enumerate(_read_cells(path), start=1)
    for _, cells in numbered:
        header = [aliases.get(key, key) for key in map(column_key, cells)]
        if set(required) <= set(header):
            break
    else:
        raise InputError(f"{path}: no header row holds {_describe(required, aliases)}")

    repeated = sorted({name for name in header if name and header.count(name) > 1})
    refuse(f"{path}: several columns mean the same; keep one of each", repeated)
    body = {row: cells for row, cells in numbered if any(cells)}
    if not body:
        raise InputError(f"{path}: there are no rows under the header")
    refuse(
        f"{path}: these rows have more cells than the header; quote cells that hold the separator",
        [f"row {row}" for row, cells in body.items() if any(cells[len(header) :])],
    )
    last = header[max(map(header.index, required))]
    refuse(
        f"{path}: these rows end before the column {last!r}; complete or remove them",
        [f"row {row}" for row, cells in body.items() if len(cells) <= header.index(last)],
    )
    columns = {
        name: [cells[index] if index < len(cells) else "" for cells in body.values()]
        for index, name in enumerate(header)
        if name
    }
    return Table(path, list(body), columns)


def column_key(name: str) -> str:
    return "_".join(name.casefold().split())


def _read_cells(path: Path) -> list[list[str]]:
    try:
        rows = clevercsv.read_table(path, num_chars=_DIALECT_SAMPLE_CHARS)
    except (
        clevercsv.Error,
        csv.Error,
        clevercsv.exceptions.NoDetectionResult,
        UnicodeError,
    ) as error:
        raise InputError(f"{path}: this is not a readable table; save it as UTF-8 CSV") from error
    return [[cell.strip() for cell in row] for row in rows]


def _describe(required: Sequence[str], aliases: Mapping[str, str]) -> str:
    return " and ".join(
        "a column " + " or ".join([name, *(a for a, meaning in aliases.items() if meaning == name)])
        for name in required
    )
