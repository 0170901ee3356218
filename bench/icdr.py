"""The International Clinical Diabetic Retinopathy scale."""

from contextlib import suppress

from bench.tables import parse_number

GRADE_NAMES = ("No DR", "Mild", "Moderate", "Severe", "Proliferative")
GRADES = len(GRADE_NAMES)
REFERABLE_FROM = 2

_SPELLINGS = (
    ("no dr", "no apparent retinopathy"),
    ("mild", "mild npdr"),
    ("moderate", "moderate npdr"),
    ("severe", "severe npdr"),
    ("proliferative", "proliferative dr", "proliferate dr", "pdr"),
)
_GRADE_OF = {name: grade for grade, names in enumerate(_SPELLINGS) for name in names}
_UNGRADED = {"", "ungradable", "ungradeable", "na", "n/a", "nan"}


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
