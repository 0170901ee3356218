"""One variant's page."""

import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PureWindowsPath

from ruamel.yaml import YAML

from bench import layout
from bench.results.documents import Document
from bench.site import ablations
from bench.site.charts.curves import grade_charts, training_charts
from bench.site.galleries import galleries
from bench.site.leaderboard import variant_cell
from bench.site.photographs import Photographs
from bench.site.report import confusion_table, grade_table, groups_table
from bench.site.results import Results
from bench.site.tables import (
    BLANK,
    Cell,
    Style,
    Table,
    decimal,
    figure,
    number,
    percent,
    tenths,
)

_FIGURES: dict[str, tuple[str, Style]] = {
    "qwk": ("QWK", decimal),
    "sensitivity": ("Sensitivity", percent),
    "specificity": ("Specificity", percent),
    "auc": ("AUC", decimal),
    "ece": ("ECE", decimal),
}
_HEAT_FIGURES: dict[str, tuple[str, Style]] = {
    "pointing": ("Peak at a lesion", percent),
    "heat_on_lesions": ("Heat on lesions", "{:.2%}".format),
}
_MAPS = {
    "grad_cam": "Grad-CAM",
    "centre_blob": "A central blob",
    "shuffled_weights": "Shuffled weights",
}


def page(results: Results, photographs: Photographs, name: str) -> Document:
    variant, records = results.variants[name], results.records(name)
    run = variant["runs"][0]
    cohorts = {}
    for cohort in sorted(variant["cohorts"], key=lambda x: not variant["cohorts"][x]["external"]):
        metrics, curves = (
            results.get(x / name / run / f"{cohort}.json") for x in (layout.METRICS, layout.CURVES)
        )
        if metrics and curves and curves["confusion"]:
            tables = [
                confusion_table(curves["confusion"], f"Confusion matrix on {cohort}"),
                grade_table(metrics, f"By grade on {cohort}"),
            ]
            tables += [groups_table(f"{x} on {cohort}", x, y) for x, y in metrics["groups"].items()]
            cohorts[cohort,] = {"tables": tables, "charts": grade_charts(curves)}
    return {
        "title": name,
        "variant": variant,
        "badges": variant_cell(results.comparison, name).badges,
        "run": run,
        "standing": _standing(variant),
        "cohorts": cohorts,
        "ablations": ablations.section(results, name),
        "grad_cam": list(_grad_cam(results, name)),
        "galleries": {
            (x.title,): x
            for (cohort,) in cohorts
            for x in galleries(f"{name}/{run}", cohort, photographs)
        },
        "training": training_charts(records) if records else [],
        "recipe": _as_yaml(records[run]["recipe"]) if records else None,
        "provenance": _provenance(records) if records else None,
        "record": records.get(run),
    }


def _standing(variant: Document) -> Table:
    rows = [
        [
            Cell(
                cohort,
                badges=["external"] * x["external"]
                + [f"{run} collapsed" for run in x["collapsed"]],
            ),
            number(x["n"]),
        ]
        + [
            figure(x[key], "mean", style) if key in x else BLANK
            for key, (_, style) in _FIGURES.items()
        ]
        for cohort, x in variant["cohorts"].items()
    ]
    return Table(
        "Means of the runs", ["Cohort", "Images", *(x for x, _ in _FIGURES.values())], rows
    )


def _grad_cam(results: Results, name: str) -> Iterator[Table]:
    for cohort in results.segmenters["cohorts"]:
        if not (runs := results.by_run(layout.METRICS, name, f"grad-cam/{cohort}")):
            continue
        first = next(iter(runs.values()))
        branches = range(len(first["branches"]) if first["branches"][1:] else 0)
        header = ["Run", *_MAPS.values(), *(f"Branch {x + 1} alone" for x in branches)]
        note = f"{first['n']} images, of which lesions cover {first['lesion_share']:.2%}."
        for key, (title, style) in _HEAT_FIGURES.items():
            rows = [
                [
                    Cell(run),
                    *(
                        figure(found, key, style)
                        for found in (*map(x.get, _MAPS), *x["branches"][: len(branches)])
                    ),
                ]
                for run, x in runs.items()
            ]
            yield Table(f"{title} in {cohort}", header, rows, note)


def _provenance(records: dict[str, Document]) -> Table:
    rows = []
    for run, record in records.items():
        origin, cost = record["provenance"], record.get("cost") or {}
        rows.append(
            [
                Cell(run),
                Cell(
                    (origin["commit"] or "unknown")[:10],
                    "with uncommitted changes" * origin["uncommitted_changes"],
                ),
                Cell(origin["device"], f"torch {origin['libraries']['torch']}"),
                Cell(
                    f"{record['best_epoch']} of {len(record['curve'])}", value=record["best_epoch"]
                ),
                number(record["training_seconds"] / 60, tenths),
                replace(number(cost.get("images_per_second")), detail=cost.get("hardware", "")),
            ]
        )
    return Table(
        "Runs",
        ["Run", "Commit", "Device", "Epoch kept", "Minutes to train", "Images a second"],
        rows,
    )


def _as_yaml(recipe: Document) -> str:
    def without_folders(value: object, paths: bool = False) -> object:
        if isinstance(value, dict):
            return {
                k: without_folders(v, paths or k in ("weights", "arguments"))
                for k, v in value.items()
            }
        if isinstance(value, list):
            return [without_folders(item, paths) for item in value]
        return PureWindowsPath(value).name if paths and isinstance(value, str) else value

    yaml, text = YAML(typ="safe"), io.StringIO()
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.width = 100
    yaml.dump(without_folders(recipe), text)
    return text.getvalue()
