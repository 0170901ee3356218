"""A segmenter's predictions: counts against masks, predicted masks, and features for graders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from bench.errors import InputError
from bench.files import atomic
from bench.lesions import COLOURS, LESIONS, Lesion
from bench.results.documents import read_document, write_document
from bench.stats.inputs import Bools, Floats
from bench.stats.pixel_counts import PixelCounts


@dataclass(frozen=True)
class CohortCounts:
    images: list[str]
    lesions: dict[Lesion, PixelCounts]

    @classmethod
    def read(cls, path: Path) -> "CohortCounts":
        document = read_document(path)
        lesions = {
            lesion: PixelCounts(**{name: np.array(values) for name, values in counts.items()})
            for lesion, counts in document["lesions"].items()
        }
        return cls(document["images"], lesions)


def predicted_masks_path(run_folder: Path, cohort: str, image: str) -> Path:
    return run_folder / "masks" / cohort / f"{image}.png"


def features_path(run_folder: Path, cohort: str) -> Path:
    return run_folder / "features" / f"{cohort}.json"


def write_predicted_masks(path: Path, masks: Mapping[Lesion, Bools]) -> None:
    """One palette PNG. A pixel's index has a bit for each lesion, the lowest for the first."""
    bits = [mask.view(np.uint8) << LESIONS.index(lesion) for lesion, mask in masks.items()]
    picture = Image.fromarray(np.bitwise_or.reduce(bits))
    lowest_bits = [(index & -index).bit_length() - 1 for index in range(1, 2 ** len(LESIONS))]
    picture.putpalette([0, 0, 0, *(x for bit in lowest_bits for x in COLOURS[LESIONS[bit]])])
    with atomic(path) as partial:
        picture.save(partial, "PNG", optimize=True)


def read_predicted_mask(path: Path, lesion: Lesion) -> Bools:
    with Image.open(path) as picture:
        return np.asarray(np.asarray(picture) & (1 << LESIONS.index(lesion)), bool)


def feature_names(lesions: Sequence[Lesion]) -> list[str]:
    return [f"{lesion}_{figure}" for lesion in lesions for figure in ("area", "regions")]


def large_enough(sides: Sequence[int], least_side: int) -> bool:
    """Whether a photograph of this height and width, in either order, has its lesions read."""
    return min(sides) >= least_side


def write_features(
    path: Path, found: Mapping[str, Sequence[float]], lesions: Sequence[Lesion], synthetic: bool
) -> None:
    """`found` has each lesion's area share and number of regions, by image."""
    names = feature_names(lesions)
    columns = np.reshape([*found.values()], (len(found), len(names))).T
    features = dict(zip(names, columns, strict=True))
    write_document(path, {"images": [*found], "features": features}, synthetic)


def read_features(path: Path, images: Sequence[str]) -> Floats:
    """(images, features), in the order given."""
    document = read_document(path)
    row_of = {image: row for row, image in enumerate(document["images"])}
    if lacking := sum(image not in row_of for image in images):
        raise InputError(f"{path} lacks {lacking:,} of the photographs to grade; make its run live")
    return np.array([*document["features"].values()], np.float64).T[[row_of[x] for x in images]]
