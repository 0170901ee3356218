"""The counts of the external-validation paper's duplicate audit, by its own method."""

from collections.abc import Mapping, Sequence

from bench.datasets.copies import CopyPair, name_matches
from bench.datasets.prepared import LabelTable
from bench.imaging.duplicates import Pictures, find_paper_matches

STRICT, LOOSE, FLAGGED = 0.98, 0.95, 0.90

_SOURCE_PARTS = ("train", "validation", "test")


class PaperAudit:
    """Over the parts train, validation, test and external."""

    def __init__(
        self, labels: Mapping[str, LabelTable], thumbnails: Mapping[str, Pictures]
    ) -> None:
        # In this order, the later image of a pair is the one that the paper removes.
        order = (*_SOURCE_PARTS, "external")
        matches = find_paper_matches([thumbnails[part] for part in order], FLAGGED)
        self._pairs = name_matches(matches, {part: labels[part] for part in order})

    def removed_test_images(self, least: float) -> set[str]:
        """Those with a copy in training, in validation, or earlier in the test part."""
        return _later(self._between(least, _SOURCE_PARTS, "test"))

    def counts(self, least: float) -> dict[str, int]:
        leaks = self._between(least, ("train", "validation"), "test")
        in_training = self._between(least, ("train",), "train")
        in_external = self._between(least, ("test",), "external")
        return {
            "test_in_train": len(_later(self._between(least, ("train",), "test"))),
            "test_in_validation": len(_later(self._between(least, ("validation",), "test"))),
            "test_conflicts": len(_later([pair for pair in leaks if pair.grades_conflict])),
            "validation_in_train": len(_later(self._between(least, ("train",), "validation"))),
            "train_pairs": len(in_training),
            "train_conflicts": sum(pair.grades_conflict for pair in in_training),
            "test_in_external": len({pair.images[0] for pair in in_external}),
        }

    def flagged(self) -> dict[str, int]:
        band = [
            pair
            for pair in self._pairs
            if pair.similarity < STRICT and pair.cohorts[0] != pair.cohorts[1] != "external"
        ]
        return {"pairs": len(band), "conflicts": sum(pair.grades_conflict for pair in band)}

    def _between(self, least: float, earlier: Sequence[str], later: str) -> list[CopyPair]:
        return [
            pair
            for pair in self._pairs
            if pair.similarity >= least and pair.cohorts[0] in earlier and pair.cohorts[1] == later
        ]


def _later(pairs: list[CopyPair]) -> set[str]:
    return {pair.images[1] for pair in pairs}
