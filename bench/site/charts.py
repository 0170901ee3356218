"""Plotly figures. The page's script gives them its theme's text colour."""

import html
from dataclasses import dataclass
from itertools import cycle

import plotly.graph_objects as go

from bench.results.documents import Document
from bench.site.leaderboard import mean_qwk

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_GREY = "#8a8f98"
_GRID = "rgba(138, 143, 152, 0.25)"


@dataclass(frozen=True)
class Chart:
    caption: str
    figure: Document


def external_drop(comparison: Document) -> Chart:
    """Each variant's QWK at home, and then on each external cohort."""
    places = ["in-domain", *comparison["pairs"]]
    colours = cycle(_COLOURS)
    traces = []
    for number, (name, variant) in enumerate(comparison["variants"].items()):
        external = [x for x, standing in variant["cohorts"].items() if standing["external"]]
        cohorts = {"in-domain": variant["in_domain"], **{x: x for x in external}}
        points = {
            places.index(place): variant["cohorts"][cohort]["qwk"]
            for place, cohort in cohorts.items()
            if mean_qwk(variant, cohort) is not None
        }
        spreads = points.values()
        # Side by side, so that the intervals do not hide each other.
        shift = 0.3 * ((number + 0.5) / len(comparison["variants"]) - 0.5)
        traces.append(
            go.Scatter(
                x=[place + shift for place in points],
                y=[x["mean"] for x in spreads],
                error_y={
                    "array": [x.get("mean_hi", x["mean"]) - x["mean"] for x in spreads],
                    "arrayminus": [x["mean"] - x.get("mean_lo", x["mean"]) for x in spreads],
                },
                name=_text(name),
                mode="markers",
                cliponaxis=False,
                marker={"size": 10, "color": _GREY if variant["floor"] else next(colours)},
                hovertemplate="QWK %{y:.3f}",
            )
        )
    return _chart(
        "Agreement with the reference grades: the mean of the runs, with its 95% interval.",
        traces,
        {
            "tickvals": list(range(len(places))),
            "ticktext": [*map(_text, places)],
            "range": [-0.5, len(places) - 0.5],
            "showgrid": False,
            "zeroline": False,
        },
        {"title": "Quadratic weighted kappa", "rangemode": "tozero"},
    )


def report_charts(curves: Document, analysis: Document) -> list[Chart]:
    charts = []
    if curve := curves["referable"]:
        own = analysis["referable"]
        false_alarms = [0, *(1 - specificity for specificity in curve["specificity"])]
        roc = [_diagonal(), _line(false_alarms, [0, *curve["sensitivity"]])]
        precision_recall = [_line(curve["sensitivity"], curve["precision"])]
        if own["counts"]:
            roc.append(_operating_point(1 - own["specificity"], own["sensitivity"]))
            precision_recall.append(_operating_point(own["sensitivity"], own["ppv"]))
        charts += [
            _unit_chart("ROC curve for referable DR.", roc, "1 - specificity", "Sensitivity"),
            _unit_chart(
                "Precision and recall for referable DR.", precision_recall, "Sensitivity", "PPV"
            ),
        ]
    if bins := curves["reliability"]:
        points = _line(bins["predicted"], bins["observed"]).update(
            mode="lines+markers+text", text=bins["count"], textposition="top left", cliponaxis=False
        )
        caption = "Reliability of the most probable grade, with the images in each bin."
        charts.append(_unit_chart(caption, [_diagonal(), points], "Confidence", "Accuracy"))
    return charts


def _line(x: list[float], y: list[float]) -> go.Scatter:
    return go.Scatter(x=x, y=y, mode="lines", line_color=_COLOURS[0], showlegend=False, name="")


def _diagonal() -> go.Scatter:
    return _line([0, 1], [0, 1]).update(line={"color": _GREY, "dash": "dot"}, hoverinfo="skip")


def _operating_point(x: float, y: float | None) -> go.Scatter:
    marker = {"size": 11, "symbol": "square", "color": _COLOURS[1]}
    return go.Scatter(x=[x], y=[y], mode="markers", marker=marker, name="The model's own decision")


def _unit_chart(caption: str, traces: list[go.Scatter], x_title: str, y_title: str) -> Chart:
    axes = ({"title": title, "range": [-0.02, 1.06]} for title in (x_title, y_title))
    return _chart(caption, traces, *axes)


def _chart(caption: str, traces: list[go.Scatter], x_axis: Document, y_axis: Document) -> Chart:
    axis = {"gridcolor": _GRID, "zerolinecolor": _GRID, "automargin": True, "fixedrange": True}
    layout = {
        "template": {},
        "showlegend": True,
        "xaxis": axis | x_axis,
        "yaxis": axis | y_axis,
        "margin": {"t": 36, "r": 8, "b": 8, "l": 8},
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
    }
    return Chart(caption, go.Figure(traces, layout).to_dict())


def _text(label: str) -> str:
    """Plotly renders HTML in labels."""
    return html.escape(label, quote=False)
