"""The data page: what the audit found. It gives counts, and names no image."""

from collections.abc import Iterator
from dataclasses import replace

from bench import layout
from bench.icdr import GRADE_NAMES
from bench.imaging.quality import FAULTS
from bench.results.documents import Document, read_document
from bench.site.charts.parts import Chart, axis, chart, text
from bench.site.tables import Cell, Style, Table, figure, number, percent, tenths

_SEVERITY = ("#c6dbef", "#86b8dc", "#f0b35b", "#d55e00", "#8a3a12")


def page() -> Document:
    images, cameras, quality = map(read_document, (layout.IMAGES, layout.CAMERAS, layout.QUALITY))
    cohorts, datasets = images["cohorts"], images["datasets"]
    graded = {name: x["grades"] for name, x in cohorts.items() if x["graded"]}
    training = {
        name: x for name, x in cameras["groups"].items() if cohorts[name]["role"] == "train"
    }
    return {
        "title": "Data",
        "datasets": datasets,
        "found": _found(datasets),
        "cohorts": _cohorts(cohorts),
        "grades": _shares("The share of each grade.", graded),
        "characteristics": _characteristics(datasets),
        "copies": _copies(read_document(layout.DUPLICATES)),
        "cameras": [
            {
                "chart": _shares(f"The grades within each camera group of {name}.", groups),
                "table": Table(
                    f"Camera groups of {name}",
                    ["Group", *GRADE_NAMES],
                    [[Cell(k), *map(number, v)] for k, v in groups.items()],
                ),
            }
            for name, found in training.items()
            if (groups := {f"group {group}": counts for group, counts in found.items()})
        ],
        "quality": list(_quality(quality["cohorts"], cohorts)),
    }


def _found(datasets: Document) -> Table:
    rows = []
    for name, x in datasets.items():
        left_out, reasons = (
            sum(x["left_out"].values()),
            (f"{v:,} {k}" for k, v in x["left_out"].items()),
        )
        rows.append(
            [
                Cell(name, x["title"]),
                number(x["found"]),
                replace(number(left_out), detail="; ".join(reasons)),
                number(x["found"] - left_out),
            ]
        )
    return Table("From found to used", ["Dataset", "Found", "Left out", "Used"], rows)


def _cohorts(cohorts: Document) -> Table:
    rows = [
        [Cell(name), Cell(x["role"]), *map(number, (x["images"], x["patients"], x["graded"]))]
        + [number(images if x["graded"] else None) for images in x["grades"]]
        for name, x in cohorts.items()
    ]
    return Table("Cohorts", ["Cohort", "Role", "Images", "Patients", "Graded", *GRADE_NAMES], rows)


def _shares(caption: str, counts: dict[str, list[int]]) -> Chart:
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "marker": {"color": _SEVERITY[grade]},
            "x": [x[grade] for x in counts.values()],
            "y": [*map(text, counts)],
        }
        for grade, name in enumerate(GRADE_NAMES)
    ]
    rows = axis(autorange="reversed", type="category", ticksuffix=" ")
    return chart(
        caption,
        bars,
        axis(tickformat=".0%"),
        rows,
        110 + 28 * len(counts),
        barmode="stack",
        barnorm="fraction",
    )


def _characteristics(datasets: Document) -> Table:
    measures: dict[str, tuple[str, Style]] = {
        "field_of_view": ("Field of view", percent),
        "grey_mean": ("Brightness", tenths),
        "grey_sd": ("Contrast", tenths),
        "sharpness": ("Sharpness", tenths),
    }
    rows = [
        [
            Cell(name),
            Cell(f"{x['median_width']} \N{MULTIPLICATION SIGN} {x['median_height']}"),
            number(x["sizes"]),
        ]
        + [
            Cell(style(x[key]["mean"]), f"SD {style(x[key]['sd'])}", x[key]["mean"])
            for key, (_, style) in measures.items()
        ]
        for name, x in datasets.items()
    ]
    return Table(
        "Image characteristics",
        ["Dataset", "Median size", "Sizes", *(x for x, _ in measures.values())],
        rows,
    )


def _copies(duplicates: Document) -> Table:
    rows = [
        [
            Cell(
                " and ".join(x["cohorts"])
                if len(set(x["cohorts"])) > 1
                else f"within {x['cohorts'][0]}"
            ),
            number(len(x["pairs"])),
            number(x["grade_conflicts"]),
        ]
        for x in duplicates["copies"]
    ]
    return Table("Copies", ["Cohorts", "Pairs", "With different grades"], rows)


def _quality(found: Document, cohorts: Document) -> Iterator[Table]:
    rows = [
        [Cell(name), number(len(x["flagged"]) / cohorts[name]["images"], percent)]
        + [number(x["faults"].get(fault, 0)) for fault in FAULTS]
        for name, x in found.items()
    ]
    yield Table("Flagged photographs", ["Cohort", "Flagged", *map(str.capitalize, FAULTS)], rows)
    rows = [
        [
            Cell(f"{name}, part {part}"),
            number(x["n"]),
            number(x["cases"]),
            figure(x, "sensitivity", percent),
            figure(x, "specificity", percent),
            figure(x, "auc"),
        ]
        for name, each in found.items()
        for part, x in each["against_own_labels"].items()
    ]
    if rows:
        header = [
            "Images",
            "Judged",
            "Poor",
            "Poor ones flagged",
            "Good ones passed",
            "AUC of the blur measure",
        ]
        yield Table("Against the dataset's own quality labels", header, rows)
