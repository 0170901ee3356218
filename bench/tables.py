"""The one reader of label and prediction tables. Every cell stays text until a column is parsed."""

import csv
import io
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import charset_normalizer
import clevercsv

from bench.cells import parse_image
from bench.errors import InputError, refuse

T = TypeVar("T")

_DELIMITERS = [",", ";", "\t", "|"]
_DIALECT_SAMPLE_CHARS = 20_000


@dataclass(frozen=True)
class Table:
    path: Path
    rows: list[int]  # as a spreadsheet numbers them
    columns: dict[str, list[str]]

    def select(self, positions: Sequence[int]) -> "Table":
        columns = {name: [cells[at] for at in positions] for name, cells in self.columns.items()}
        return Table(self.path, [self.rows[at] for at in positions], columns)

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
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    text = unicodedata.normalize("NFC", str(charset_normalizer.from_path(path).best() or ""))
    if not text.strip() or "\0" in text:
        raise InputError(f"{path} is empty, or is not a text table; save it as CSV")
    dialect = clevercsv.Detector().detect(text[:_DIALECT_SAMPLE_CHARS], delimiters=_DELIMITERS)
    # Only the delimiter is taken from the sample: the first quoted cell may come long after it.
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=(dialect and dialect.delimiter) or ",",
        skipinitialspace=True,
        strict=True,
    )
    rows: list[list[str]] = []
    try:
        for row in reader:
            rows.append([cell.strip() for cell in row])
    except csv.Error as error:
        raise InputError(f"{path}: correct the quotes in row {len(rows) + 1} ({error})") from error
    return rows


def _describe(required: Sequence[str], aliases: Mapping[str, str]) -> str:
    return " and ".join(
        "a column " + " or ".join([name, *(a for a, meaning in aliases.items() if meaning == name)])
        for name in required
    )
