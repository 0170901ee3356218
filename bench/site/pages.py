"""Rendering pages into a folder that works offline, from file:// or under any path."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from bench import layout
from bench.errors import InputError
from bench.files import write_text
from bench.results.documents import Document, read_document
from bench.site import charts, leaderboard, report
from bench.site.reproduction import side_by_side_tables

_TEMPLATES = Path(__file__).with_name("templates")
_OUR_MARK = b'<meta name="generator" content="drbench">'


def build_site(folder: Path) -> None:
    comparison = read_document(layout.COMPARISON)
    papers = {f"{paper}.html": paper for paper in comparison["reproductions"]}
    shared = {
        "synthetic": comparison["synthetic"],
        "navigation": {"index.html": "Leaderboard"} | dict.fromkeys(papers, "Reproduction"),
    }
    _render(
        folder / "index.html",
        "leaderboard.html",
        **shared,
        title=comparison["title"],
        finding=leaderboard.finding(comparison),
        charts=[charts.external_drop(comparison)],
        standings=[leaderboard.standings(comparison, cohort) for cohort in comparison["pairs"]],
        probes=list(leaderboard.probes(comparison)),
        variants=comparison["variants"],
        not_run=leaderboard.not_run(comparison),
    )
    for page, paper in papers.items():
        reproduction = read_document(layout.REPRODUCTIONS / f"{paper}.json")
        _render(
            folder / page,
            "reproduction.html",
            **shared,
            title="The paper's figures beside ours",
            paper=reproduction,
            charts=[],
            tables=side_by_side_tables(reproduction),
        )
    _copy_assets(folder)


def build_report(folder: Path, title: str, analysis: Document, curves: Document) -> None:
    tables = list(report.report_tables(analysis))
    if curves["confusion"]:
        tables.append(report.confusion_table(curves["confusion"]))
    _render(
        folder / "index.html",
        "report.html",
        synthetic=False,
        navigation={},
        title=title,
        introduction=report.introduction(analysis),
        charts=charts.report_charts(curves, analysis),
        tables=tables,
    )
    _copy_assets(folder)


def _render(page: Path, template: str, **context: object) -> None:
    if page.exists() and _OUR_MARK not in page.read_bytes():
        raise InputError(f"{page} exists, and drbench did not write it; choose another folder")
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    write_text(page, environment.get_template(template).render(page=page.name, **context))


def _copy_assets(folder: Path) -> None:
    write_text(folder / "drbench-assets" / "plotly.min.js", get_plotlyjs())
    for asset in (_TEMPLATES / "assets").iterdir():
        write_text(folder / "drbench-assets" / asset.name, asset.read_text(encoding="utf-8"))
