"""What every reader returns."""

from dataclasses import dataclass
from pathlib import Path

WHOLE = "all"  # the only part of a dataset that comes unsplit


@dataclass(frozen=True)
class Label:
    image: str
    grade: int | None
    part: str = WHOLE
    patient: str | None = None


@dataclass(frozen=True)
class Manifest:
    labels: list[Label]
    paths: dict[str, Path]  # by image, for every label
    left_out: dict[str, str]  # why, by image

    def __add__(self, other: "Manifest") -> "Manifest":
        return Manifest(
            self.labels + other.labels, self.paths | other.paths, self.left_out | other.left_out
        )

    @property
    def parts(self) -> set[str]:
        return {label.part for label in self.labels}
