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


def tenths(number: float) -> str:
    return f"{number:,.1f}"


def p_value(number: float) -> str:
    return "<0.001" if number < 0.001 else f"{number:.3f}"


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""  # an interval, or why there is no figure
    value: float | None = None  # for sorting and for downloads
    interval: tuple[float, float] | None = None
    link: str = ""
    badges: Sequence[str] = ()
    shade: float = 0  # from 0 to 1


@dataclass(frozen=True)
class Table:
    """The first cell of a row is its heading. The `aside` rows stand last, and don't sort."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    aside: Sequence[Sequence[Cell]] = ()


BLANK = Cell("")


def number(value: float | None, style: Style = count) -> Cell:
    return BLANK if value is None else Cell(style(value), value=value)


def figure(document: Document | None, name: str, style: Style = decimal) -> Cell:
    """A figure of a results document, with its interval or the reason why it is undefined."""
    if document is None or name not in document:
        return Cell("not run")
    if document[name] is None:
        return Cell("undefined", document.get("undefined", {}).get(name, ""))
    if f"{name}_lo" not in document:
        return number(document[name], style)
    low, high = document[f"{name}_lo"], document[f"{name}_hi"]
    return Cell(
        style(document[name]), f"{style(low)} to {style(high)}", document[name], (low, high)
    )
