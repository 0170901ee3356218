"""What a table's cell means. A parser's ValueError says what is wrong with the cell."""

import math
import re
from contextlib import suppress

from bench.icdr import GRADES

PHOTOGRAPH_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff")

_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "none", "null", "unknown"}
_SPELLINGS = (
    ("no dr", "no apparent retinopathy"),
    ("mild", "mild npdr"),
    ("moderate", "moderate npdr"),
    ("severe", "severe npdr"),
    ("proliferative", "proliferative dr", "proliferate dr", "pdr"),
)
_GRADE_OF = {name: grade for grade, names in enumerate(_SPELLINGS) for name in names}
# Not "none" or "-", which might mean no retinopathy.
_UNGRADED = {"", "ungradable", "ungradeable", "na", "n/a", "nan"}


def parse_optional(cell: str) -> str | None:
    """The cell's text, or None if it is one of the ways to write that there is none."""
    return None if cell.casefold() in _MISSING else cell


def parse_image(cell: str) -> str:
    """An image id: the file's name without its extension."""
    if not cell:
        raise ValueError("is empty, and must name an image")
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", cell):
        raise ValueError("is an id that a spreadsheet rewrote as a number; import it as text")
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


def parse_grade(text: str) -> int:
    """A grade written as a number or as its name."""
    with suppress(ValueError):
        if (number := parse_number(text)) in range(GRADES):
            return int(number)
    name = text.casefold().replace("_", " ")
    if name not in _GRADE_OF:
        raise ValueError("is not a grade from 0 to 4")
    return _GRADE_OF[name]


def parse_reference_grade(text: str) -> int | None:
    """A reference grade, or None where the reference could not give one."""
    return None if text.casefold() in _UNGRADED else parse_grade(text)
