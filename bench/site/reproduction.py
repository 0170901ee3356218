"""The reproduction page's tables."""

from bench.results.documents import Document
from bench.site.tables import Cell, Table, count, decimal, figure


def side_by_side_tables(reproduction: Document) -> list[Table]:
    return [
        Table(
            table["title"],
            ["Figure", "The paper", "drbench"],
            [
                [Cell(row["label"]), _paper(row["paper"]), _ours(row["ours"])]
                for row in table["rows"]
            ],
            table.get("note", ""),
        )
        for table in reproduction["tables"]
    ]


def _paper(published: Document | None) -> Cell:
    return _ours(published) if published else Cell("not reported")


def _ours(found: Document | None) -> Cell:
    value = found["value"] if found else None
    if isinstance(value, int):
        return figure(found, "value", count)
    return figure(found, "value", "{:.1f}".format if value and value > 1 else decimal)
