"""Variants against one another: the fall from in-domain to external, every run, and ablations."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from bench.results.documents import Document
from bench.site.charts.parts import GREY, Chart, axis, chart, colour, dots, error_bars, line, text

_MOST_LABELLED = 12
_KEYS = {"dash": " A dashed line does not rank.", "dot": " A dotted line is a published figure."}
_HEIGHT = 400
_LABEL_PIXELS = 17


@dataclass(frozen=True)
class Slope:
    name: str
    in_domain: Document | None  # spreads
    external: Document
    style: str = "solid"  # or "dash" for one that does not rank, or "dot" for a published figure


def external_drop(slopes: Sequence[Slope], cohort: str, figure: str) -> Chart:
    """The best variants and all that don't rank are labelled. The rest stand behind in grey."""
    labelled = [x for rank, x in enumerate(slopes) if rank < _MOST_LABELLED or x.style != "solid"]
    spreads = [y for x in slopes for y in (x.in_domain, x.external) if y]
    low = min([0.0, *(float(x["mean_lo" if "mean_lo" in x else "mean"]) for x in spreads)]) - 0.03
    heights = _apart(
        [x.external["mean"] for x in labelled], _LABEL_PIXELS * (1.03 - low) / (_HEIGHT - 45), low
    )
    traces, labels = [], []
    for rank, slope in enumerate(slopes):
        ends = {x: y for x, y in enumerate((slope.in_domain, slope.external)) if y}
        shade = colour(rank) if rank < _MOST_LABELLED and slope.style == "solid" else GREY
        # Side by side, so that the intervals do not hide each other.
        shift = -0.012 * min(rank, _MOST_LABELLED)
        trace = line(
            [x + shift * (1 if x else -1) for x in ends],
            [y["mean"] for y in ends.values()],
            slope.name,
            shade,
            mode="lines+markers",
            hovertemplate="%{y:.3f}",
            opacity=1 if slope in labelled else 0.25,
        )
        trace["line"]["dash"] = slope.style
        if slope in labelled:
            trace["error_y"] = error_bars([*ends.values()])
            labels.append(_label(slope, 1 + shift, heights[labelled.index(slope)], shade))
        traces.append(trace)
    widest = max((len(x.name) for x in labelled), default=0)
    return chart(
        f"{figure} in-domain and on {cohort}: the mean of the runs, with its 95% interval."
        + "".join(key for style, key in _KEYS.items() if any(x.style == style for x in slopes)),
        traces[::-1],
        axis(
            tickvals=[0, 1],
            ticktext=["in-domain", text(cohort)],
            range=[-0.06, 1.06],
            showgrid=False,
            zeroline=False,
        ),
        axis(figure, range=[low, 1.03]),
        _HEIGHT,
        annotations=labels,
        showlegend=False,
        margin={"t": 8, "r": 40 + 6.5 * min(widest, 24), "b": 8, "l": 8},
    )


def every_run(variants: Mapping[str, Document], cohort: str) -> Chart:
    traces = []
    for side, (name, shift) in enumerate((("in-domain", -0.14), (cohort, 0.14))):
        spreads = {
            row + shift: spread
            for row, x in enumerate(variants.values())
            if (spread := x["cohorts"].get(cohort if side else x["in_domain"], {}).get("qwk"))
            and spread["mean"] is not None
        }
        runs = [
            (value, row, run)
            for row, spread in spreads.items()
            for run, value in spread["by_run"].items()
            if isinstance(value, float) and not run.endswith(("_lo", "_hi"))
        ]
        x, y, names = zip(*runs, strict=True) if runs else ((), (), ())
        means = [*spreads.values()]
        traces += [
            dots(
                [x["mean"] for x in means],
                spreads,
                "mean",
                colour(side),
                "line-ns-open",
                error_x=error_bars(means),
                showlegend=False,
            ),
            dots(
                x,
                y,
                name,
                colour(side),
                "circle" if side else "circle-open",
                text=[*map(text, names)],
                hovertemplate="%{text}: %{x:.3f}",
            ),
        ]
    caption = (
        "Each dot is one run. The bar is the 95% interval of their mean, over patients and seeds."
    )
    return chart(caption, traces, axis("QWK"), _rows(variants), 110 + 42 * len(variants))


def changes_without(
    ablations: Sequence[Document], cohorts: Sequence[str], key: str, figure: str
) -> Chart:
    names = [*dict.fromkeys(x["variant"] for x in ablations)]
    traces = []
    for number, cohort in enumerate(cohorts):
        shift = 0.7 * ((number + 0.5) / len(cohorts) - 0.5)
        effects = {
            names.index(x["variant"]) + shift: x[key]
            for x in ablations
            if x["cohort"] == cohort and x.get(key, {}).get("change") is not None
        }
        changes = [x["change"] for x in effects.values()]
        bars = error_bars([*effects.values()], "change")
        traces.append(
            dots(changes, effects, cohort, colour(number), error_x=bars, hovertemplate="%{x:+.3f}")
        )
    return chart(
        f"{figure} without one part, less the whole recipe's, with its 95% interval.",
        traces,
        axis("Change", zerolinecolor=GREY),
        _rows(names),
        110 + 14 * len(names) * (len(cohorts) + 1),
    )


def _rows(names: Collection[str]) -> Document:
    return axis(
        tickvals=[*range(len(names))],
        ticktext=[*map(text, names)],
        range=[len(names) - 0.5, -0.5],
        zeroline=False,
    )


def _label(slope: Slope, end: float, height: float, shade: str) -> Document:
    """In the right margin, with a thread to the line's end."""
    value = slope.external["mean"]
    place = {"x": end, "y": value, "ax": 1.06, "ay": height, "axref": "x", "ayref": "y"}
    thread = {"arrowhead": 0, "arrowwidth": 1, "arrowcolor": shade, "standoff": 6}
    words = {"text": f"{value:.2f} {text(slope.name)}", "xanchor": "left", "font": {"size": 12}}
    return place | thread | words


def _apart(heights: Sequence[float], gap: float, low: float) -> list[float]:
    """The nearest heights, in the same order, that leave room for a line of text each."""
    order = np.argsort(heights, kind="stable")
    steps = gap * np.arange(len(heights))
    lowered = isotonic_regression(np.array(heights)[order] - steps).x
    placed = np.clip(lowered, low + gap / 2, 1 - steps.max(initial=0)) + steps
    return [round(float(x), 4) for x in placed[np.argsort(order)]]
