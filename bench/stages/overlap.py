"""Which of a cohort's images a model has met elsewhere."""

from collections.abc import Collection

from bench.config.study import Study
from bench.datasets.prepared import Prepared
from bench.results.copies import copies_in


def also_in(study: Study, cohort: str, others: Collection[str]) -> set[str]:
    """The images that are in one of the other cohorts too, themselves or as a copy."""
    overlapping = (x for x in others if study.cohorts[x].overlaps(study.cohorts[cohort]))
    theirs = {image for x in overlapping for image in Prepared.of(study, x).index().ids}
    return theirs.intersection(Prepared.of(study, cohort).index().ids) | copies_in(cohort, others)
