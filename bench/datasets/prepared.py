"""A cohort as prepare leaves it: an index of its images, and apart from it, their labels."""

from pathlib import Path

from bench import layout
from bench.config.base import Settings
from bench.files import digest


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


class LabelTable(Settings):
    images: tuple[str, ...]
    grades: tuple[int | None, ...]
    patients: tuple[str | None, ...]

    @property
    def fingerprint(self) -> str:
        return digest(self.images, self.grades)


def index_path(dataset: str, cohort: str) -> Path:
    return layout.PREPARED / dataset / cohort / "images.json"


def labels_path(dataset: str, cohort: str) -> Path:
    return layout.PREPARED / dataset / cohort / "labels.json"
