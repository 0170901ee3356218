"""A cohort as prepare leaves it: an index of its images, and apart from it, their labels."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench import layout
from bench.config.base import Settings
from bench.config.study import Study
from bench.datasets.manifest import Label
from bench.files import digest, save_array
from bench.icdr import Eye
from bench.imaging.masks import Mask, decode_mask
from bench.lesions import LESIONS, Lesion
from bench.stats.inputs import Reference


class IndexedImage(Settings):
    image: str
    path: Path
    sha256: str


class ImageIndex(Settings):
    """A cohort's photographs, sorted by id. Arrays, labels and predictions keep this order."""

    cohort: str
    images: tuple[IndexedImage, ...]

    @property
    def ids(self) -> list[str]:
        return [entry.image for entry in self.images]

    @property
    def fingerprint(self) -> str:
        return digest([(entry.image, entry.sha256) for entry in self.images])

    def only(self, images: Collection[str]) -> list[IndexedImage]:
        return [entry for entry in self.images if entry.image in images]


class LabelTable(Settings):
    images: tuple[str, ...]
    grades: tuple[int | None, ...]
    parts: tuple[str, ...]
    patients: tuple[str | None, ...]
    eyes: tuple[Eye | None, ...]
    poor_quality: tuple[bool | None, ...]

    @classmethod
    def of(cls, labels: Sequence[Label]) -> "LabelTable":
        ordered = sorted(labels, key=lambda label: label.image)
        return cls(
            images=tuple(label.image for label in ordered),
            grades=tuple(label.grade for label in ordered),
            parts=tuple(label.part for label in ordered),
            patients=tuple(label.patient for label in ordered),
            eyes=tuple(label.eye for label in ordered),
            poor_quality=tuple(label.poor_quality for label in ordered),
        )

    def labels(self) -> list[Label]:
        rest = self.grades, self.parts, self.patients, self.eyes, self.poor_quality
        return [*map(Label, self.images, *rest)]

    @property
    def fingerprint(self) -> str:
        return digest(self.images, self.grades)

    @property
    def graded(self) -> list[str]:
        rows = zip(self.images, self.grades, strict=True)
        return [image for image, grade in rows if grade is not None]

    @property
    def known_patients(self) -> int:
        return len(set(self.patients) - {None})

    def reference(self) -> Reference:
        """The reference for the graded images."""
        rows = zip(self.patients, self.grades, strict=True)
        patients = [patient for patient, grade in rows if grade is not None]
        return Reference.of([grade for grade in self.grades if grade is not None], patients)


class MaskFile(Settings):
    path: Path
    sha256: str


class MaskTable(Settings):
    """For each image, and each lesion that was annotated in it: a mask, or None if it has none."""

    masks: dict[str, dict[Lesion, MaskFile | None]]

    @property
    def lesions(self) -> list[Lesion]:
        """Those annotated in every image."""
        return [x for x in LESIONS if all(x in files for files in self.masks.values())]

    @property
    def fingerprint(self) -> str:
        return digest(
            {
                image: {lesion: file and file.sha256 for lesion, file in files.items()}
                for image, files in self.masks.items()
            }
        )

    def load(self, image: str, lesion: Lesion, shape: tuple[int, ...]) -> Mask:
        file = self.masks[image].get(lesion)
        return decode_mask(file.path, shape) if file else np.zeros(shape[:2], bool)


class Prepared(Settings):
    """Where a cohort's files are."""

    dataset: str  # or pool
    cohort: str
    pooled: bool = False

    @classmethod
    def of(cls, study: Study, cohort: str) -> "Prepared":
        source = study.cohorts[cohort].dataset
        return Prepared(dataset=source, cohort=cohort, pooled=source in study.pools)

    @classmethod
    def whole(cls, dataset: str) -> "Prepared":
        """All of a dataset, for the pools that take it. No study can give a cohort this name."""
        return Prepared(dataset=dataset, cohort=f"{dataset}.whole")

    @property
    def folder(self) -> Path:
        return (layout.POOLED if self.pooled else layout.PREPARED) / self.dataset / self.cohort

    def index(self) -> ImageIndex:
        return ImageIndex.read(self.folder / "images.json")

    def labels(self) -> LabelTable:
        return LabelTable.read(self.folder / "labels.json")

    def masks(self) -> MaskTable:
        return MaskTable.read(self.folder / "masks.json")

    def lesion_maps(self) -> NDArray[np.float64]:
        """For each image, at a small square size: the share of each pixel that is any lesion."""
        return np.asarray(np.load(self.folder / "lesions.npy"), np.float64)

    def store(self, index: ImageIndex, labels: LabelTable) -> None:
        index.write(self.folder / "images.json")
        labels.write(self.folder / "labels.json")

    def store_masks(self, masks: MaskTable, lesion_maps: NDArray[np.float32]) -> None:
        masks.write(self.folder / "masks.json")
        save_array(self.folder / "lesions.npy", lesion_maps)


class LeftOut(Settings):
    """The images of a dataset or a pool that are in none of its cohorts."""

    found: int
    reasons: dict[str, str]  # by image

    @staticmethod
    def path(source: str, pooled: bool) -> Path:
        return (layout.POOLED if pooled else layout.PREPARED) / source / "left-out.json"


def flagged_in(cohort: str) -> str:
    """How the reason begins, for a photograph that the quality screen excluded."""
    return f"flagged in {cohort} as "
