"""Everything that spans runs: seed spread, gaps, probes and the differences between variants.

Images that a variant has a copy of are left out of all its figures here.
"""

from itertools import combinations

from bench import layout
from bench.config.cohorts import Role
from bench.config.runs import variant_of
from bench.config.study import Study
from bench.datasets.prepared import LeftOut, Prepared, flagged_in
from bench.results.documents import Document, write_document
from bench.stages.cross_validation import cross_validation
from bench.stages.graded import GradedCohort
from bench.stages.recorded import check_recorded_runs, check_training_data
from bench.stages.variant_results import VariantResults
from bench.stats.comparison import Pair, over_runs, pairs
from bench.stats.paired_tests import mcnemar

_RANKED_BY = ("qwk", "auc")


def run() -> None:
    study = Study.read(layout.STUDY)
    # Again, since replacing a recorded run's folder reruns neither validate nor plan.
    check_recorded_runs(study)
    check_training_data(study)
    cohorts = {
        name: GradedCohort.of(Prepared.of(study, name))
        for name, cohort in study.grading_cohorts.items()
        if cohort.role != Role.TRAIN
    }
    names = list(dict.fromkeys(variant_of(x) for x in study.runs.all if not study.is_fold(x)))
    here = {name: Prepared.of(study, name).index().fingerprint for name in study.cohorts}
    every = [VariantResults(study, name, cohorts) for name in names]
    # An ablation is compared with its own variant alone, so it widens no corrected interval.
    variants = [x for x in every if not x.ablation_of]
    comparison = {
        "title": study.title,
        "cohorts": {name: _settings(study, name) for name in cohorts},
        "variants": {
            x.name: x.describe(here, [y for y in every if y.ablation_of == x.name])
            for x in variants
        },
        "pairs": {
            cohort: {figure: _pairs(variants, cohort, figure) for figure in _RANKED_BY}
            for cohort in cohorts
            if any(cohort in variant.external for variant in variants)
        },
        "mcnemar": {name: _mcnemar(variants, cohort) for name, cohort in cohorts.items()},
        "cross_validation": cross_validation(study),
        "reproductions": list(study.reproductions),
        "variants_without_runs": [
            x
            for x in (*study.variants, *study.imported)
            if x not in map(variant_of, study.runs.all)
        ],
    }
    write_document(layout.COMPARISON, comparison, bool(study.synthetic))


def _settings(study: Study, name: str) -> Document:
    cohort = Prepared.of(study, name)
    reasons = LeftOut.read(LeftOut.path(cohort.dataset, cohort.pooled)).reasons.values()
    excluded = sum(reason.startswith(flagged_in(name)) for reason in reasons)
    return study.cohorts[name].model_dump() | {"excluded": excluded}


def _pairs(variants: list[VariantResults], cohort: str, figure: str) -> list[Pair]:
    return pairs(
        {
            variant.name: over_runs(variant.figures[cohort][figure])
            for variant in variants
            if cohort in variant.external and figure in variant.figures[cohort]
        }
    )


def _mcnemar(variants: list[VariantResults], cohort: GradedCohort) -> list[Document]:
    """For each pair of variants that meet on equal terms, between their first runs."""
    name, tests = cohort.name, []
    for first, second in combinations(variants, 2):
        abroad = name in first.external and name in second.external
        if not abroad and not name == first.in_domain == second.in_domain:
            continue
        runs = first.runs[0], second.runs[0]
        ours, theirs = map(cohort.outputs, runs)
        kept = ~(first.leaked[name] | second.leaked[name])
        if ours is None or theirs is None or not kept.any():
            continue
        reference = cohort.reference[kept]
        questions = {
            "grade": (ours.grade, theirs.grade, reference.grade),
            "referable": (ours.refer, theirs.refer, reference.referable),
        }
        found = {
            question: mcnemar(one[kept] == truth, other[kept] == truth, reference)
            for question, (one, other, truth) in questions.items()
            if one is not None and other is not None
        }
        tests.append({"first": runs[0], "second": runs[1], **found})
    return tests
