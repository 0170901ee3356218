"""The leaderboard as DVC's one metrics file, kept short enough to read as a diff."""

from bench import layout
from bench.config.cohorts import Role
from bench.results.documents import Document, read_document, write_document

_EXTERNAL_FIGURES = ("qwk", "sensitivity", "specificity", "auc")
_LESION_FIGURES = ("image_dice", "aupr")
_DECIMALS = 3


def run() -> None:
    comparison = read_document(layout.COMPARISON)
    variants = {
        name: _summary(variant, comparison["cohorts"])
        for name, variant in comparison["variants"].items()
    }
    segmenters = {
        run: {cohort: _lesion_summary(means) for cohort, means in standing["cohorts"].items()}
        for run, standing in read_document(layout.SEGMENTER_COMPARISON)["runs"].items()
    }
    summary = {"variants": variants, "segmenters": segmenters}
    write_document(layout.SUMMARY, summary, comparison["synthetic"])


def _lesion_summary(means: Document) -> Document:
    return {x: round(means[x], _DECIMALS) for x in _LESION_FIGURES if means[x] is not None}


def _summary(variant: Document, cohorts: Document) -> Document:
    summary: Document = {"runs": len(variant["runs"])}
    for cohort, standing in variant["cohorts"].items():
        validates = cohorts[cohort]["role"] in (Role.VALIDATION, Role.SHIFTED_VALIDATION)
        if standing["external"] or validates or cohort == variant["in_domain"]:
            summary[cohort] = {
                figure: round(mean, _DECIMALS)
                for figure in (_EXTERNAL_FIGURES if standing["external"] else ["qwk"])
                if (mean := standing.get(figure, {}).get("mean")) is not None
            }
    return summary
