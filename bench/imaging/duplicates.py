"""Finding copies of a photograph, by drbench's fingerprints or by the paper's thumbnails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.console import progress

Pictures = NDArray[Any]  # (count, size, size), usually memory-mapped
Vectors = NDArray[np.float32]

# Between different eyes that share a dirty lens, and copies that were shrunk and recompressed.
COPY_SIMILARITY = 0.6

_FLIPS = {"none": (), "horizontal": (-1,), "vertical": (-2,), "both": (-2, -1)}
_BLOCK = 2048
# A sketch's similarity strays from the true one by about 0.04, so a copy cannot fall this far.
_SKETCH_LENGTH = 512
_CANDIDATE_SIMILARITY = 0.4
_PAPER_BLUR_SIGMA = 6


@dataclass(frozen=True, order=True)
class Match:
    """Two pictures, by their positions in all the cohorts laid end to end. `first` is earlier."""

    first: int
    second: int
    similarity: float
    flip: str


def find_copies(cohorts: Sequence[Pictures]) -> list[Match]:
    """Every pair of fingerprints that match, within and across the cohorts, flips included.

    Short random sketches pick the candidates, and the whole fingerprints confirm them.
    """
    pictures = [picture for cohort in cohorts for picture in np.asarray(cohort)]
    rng = np.random.default_rng(0)
    projection = rng.standard_normal((pictures[0].size, _SKETCH_LENGTH), np.float32)

    def sketches(start: int, flip: str) -> Vectors:
        block = np.flip(pictures[start : start + _BLOCK], _FLIPS[flip])
        return _unit_vectors(block.reshape(len(block), -1).astype(np.float32) @ projection)

    starts = range(0, len(pictures), _BLOCK)
    upright = np.concatenate([sketches(start, "none") for start in starts])
    matches = []
    for start in progress(starts, "Looking for copies"):
        for flip, axes in _FLIPS.items():
            for candidate in _above(
                _CANDIDATE_SIMILARITY, upright, sketches(start, flip), start, flip
            ):
                pair = pictures[candidate.first], np.flip(pictures[candidate.second], axes)
                first, second = _unit_vectors(np.array(pair))
                if (similarity := float(first @ second)) >= COPY_SIMILARITY:
                    matches.append(Match(candidate.first, candidate.second, similarity, flip))
    return _best_of_each_pair(matches)


def find_paper_matches(cohorts: Sequence[Pictures], least_similarity: float) -> list[Match]:
    """The paper's audit: correlation of high-passed grey thumbnails, mirrored ones included."""
    greys = np.concatenate(cohorts, dtype=np.float32)
    for grey in greys:
        grey -= cv2.GaussianBlur(grey, (0, 0), _PAPER_BLUR_SIGMA)
        grey -= grey.mean()
    upright = _unit_vectors(greys)
    matches: list[Match] = []
    for start in range(0, len(greys), _BLOCK):
        for flip in ("none", "horizontal"):
            block = _unit_vectors(np.flip(greys[start : start + _BLOCK], _FLIPS[flip]))
            matches += _above(least_similarity, upright, block, start, flip)
    return _best_of_each_pair(matches)


def _above(
    least: float, upright: Vectors, block: Vectors, start: int, flip: str
) -> Iterator[Match]:
    """Matches of a block that begins at `start` with the pictures before each of its own."""
    for earlier in range(0, start + len(block), _BLOCK):
        similarities = upright[earlier : earlier + _BLOCK] @ block.T
        for cell in np.flatnonzero(similarities >= least):
            row, column = divmod(int(cell), len(block))
            if earlier + row < start + column:
                yield Match(earlier + row, start + column, float(similarities[row, column]), flip)


def _best_of_each_pair(matches: list[Match]) -> list[Match]:
    return list({(match.first, match.second): match for match in sorted(matches)}.values())


def _unit_vectors(pictures: Pictures) -> Vectors:
    vectors = pictures.reshape(len(pictures), -1).astype(np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    return vectors
