"""Our figures for the hybrid-ensemble paper."""

from bench import layout
from bench.config.reproductions import HybridEnsembleCast
from bench.config.study import Study
from bench.datasets.prepared import Prepared
from bench.results.documents import Document, read_document
from bench.stages.graded import GradedCohort
from bench.stats.across_runs import difference
from bench.stats.comparison import over_runs

_CLAIMED = ("referable_accuracy", "macro_auc")


def figures(study: Study, cast: HybridEnsembleCast) -> Document:
    ours = {
        part: _on(study, cast, name)
        for part, name in (("test", cast.test), ("external", cast.external))
    }
    for run in study.runs_of(cast.variant)[:1]:
        if cast.lesion_test and (path := layout.grad_cam_scores(run, cast.lesion_test)).is_file():
            ours["grad_cam"] = read_document(path)
    return ours


def _on(study: Study, cast: HybridEnsembleCast, name: str) -> Document:
    cohort = GradedCohort.of(Prepared.of(study, name))
    leaked = cohort.leaked({x for variant in cast.variants for x in study.cohorts_seen_by(variant)})
    found = {
        variant: {
            figure: over_runs(by_run)
            for figure, by_run in cohort.figures(
                study.runs_of(variant), leaked, all_of_them=True
            ).items()
        }
        for variant in cast.variants
    }

    def lead(first: str, second: str) -> Document:
        shared = found[first].keys() & found[second].keys()
        return {x: difference(found[first][x], found[second][x]) for x in sorted(shared)}

    over = {part: lead(cast.variant, rival) for part, rival in cast.rivals.items()}
    leads = [each[x] for each in over.values() for x in _CLAIMED if x in each]
    weakest: Document = {}
    if leads and len(leads) == len(over) * len(_CLAIMED):
        # All must hold at once, so the weakest decides, and no correction is needed.
        # A lead without an interval is the weakest of all.
        weakest["over_all"] = min(leads, key=lambda lead: lead.interval or ())
    return weakest | {
        "hybrid": {figure: runs.estimate() for figure, runs in found[cast.variant].items()},
        "over": over,
        "enhancement": lead(cast.enhanced, cast.plain),
    }
