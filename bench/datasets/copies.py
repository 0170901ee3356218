"""Matches between pictures, as pairs of named and graded images."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from bench.datasets.prepared import LabelTable
from bench.imaging.duplicates import Match


@dataclass(frozen=True)
class CopyPair:
    cohorts: tuple[str, str]
    images: tuple[str, str]
    grades_conflict: bool
    similarity: float
    flip: str


def name_matches(matches: Iterable[Match], cohorts: Mapping[str, LabelTable]) -> list[CopyPair]:
    """`cohorts` are in the order in which their pictures were searched."""
    cohort = [name for name, labels in cohorts.items() for _ in labels.images]
    image = [image for labels in cohorts.values() for image in labels.images]
    grade = [grade for labels in cohorts.values() for grade in labels.grades]
    return [
        CopyPair(
            cohorts=(cohort[match.first], cohort[match.second]),
            images=(image[match.first], image[match.second]),
            grades_conflict=len({grade[match.first], grade[match.second]} - {None}) > 1,
            similarity=match.similarity,
            flip=match.flip,
        )
        for match in matches
    ]
