"""Tables on standard output."""

from collections.abc import Iterable

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

from bench.site.tables import Cell, Table

_WIDTH_WHEN_PIPED = 200


def print_tables(introduction: str, tables: Iterable[Table]) -> None:
    # Text, not str, so that brackets in users' names are never read as markup.
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_WHEN_PIPED
    console.print(Text(introduction))
    for table in tables:
        shown = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in table.header:
            shown.add_column(Text(heading), overflow="fold")
        for row in table.rows:
            shown.add_row(*map(_text, row))
        console.print(Text(f"\n{table.title}", "bold"), shown)
        if table.note:
            console.print(Text(table.note, "dim"))


def _text(cell: Cell) -> Text:
    return Text.assemble(cell.text, (f" ({cell.detail})" if cell.detail else "", "dim"))
