"""Figures as text, in tables that a page or a terminal can show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bench.results.documents import Document

Style = Callable[[float], str]


def decimal(number: float) -> str:
    return f"{number:z.3f}".replace("-", "\N{MINUS SIGN}")


def signed(number: float) -> str:
    return f"{number:+z.3f}".replace("-", "\N{MINUS SIGN}")


def percent(number: float) -> str:
    return f"{number:.1%}"


def count(number: float) -> str:
    return f"{number:,.0f}"


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""  # an interval, or why there is no figure


@dataclass(frozen=True)
class Table:
    """The first cell of a row is its heading."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""


def figure(document: Document | None, name: str, style: Style = decimal) -> Cell:
    """A figure of a results document, with its interval or the reason why it is undefined."""
    if document is None or name not in document:
        return Cell("not run")
    if document[name] is None:
        return Cell("undefined", document.get("undefined", {}).get(name, ""))
    ends = [style(document[name + end]) for end in ("_lo", "_hi") if name + end in document]
    return Cell(style(document[name]), " to ".join(ends))
