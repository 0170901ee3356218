"""Where a study's images come from, and what each set of them may be used for."""

import math
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from bench.config.base import Name, Settings
from bench.config.recipe import Step


class Role(StrEnum):
    TRAIN = "train"
    VALIDATION = "validation"
    IN_DOMAIN_TEST = "in-domain-test"
    SHIFTED_VALIDATION = "shifted-validation"
    EXTERNAL_TEST = "external-test"


class SyntheticClinic(Settings):
    camera: Literal["home", "away"]
    seed: NonNegativeInt
    size: PositiveInt
    patients: dict[Name, PositiveInt]  # by part


class Dataset(Settings):
    reader: Step
    path: Path


class Pool(Settings):
    """Several datasets' graded images as one source, which drbench splits into parts."""

    datasets: Annotated[tuple[Name, ...], Field(min_length=1)]
    parts: dict[Name, PositiveFloat] = Field(default={"train": 0.7, "val": 0.15, "test": 0.15})
    seed: NonNegativeInt = 0
    one_image_per_eye: bool = False

    @field_validator("parts")
    @classmethod
    def _check_shares(cls, parts: dict[str, float]) -> dict[str, float]:
        if not math.isclose(sum(parts.values()), 1):
            raise ValueError("the shares must add up to 1")
        return parts


class Cohort(Settings):
    dataset: Name  # or a pool
    role: Role
    parts: tuple[str, ...] | None = None  # None takes the whole dataset
    masks: bool = False  # for segmenters and for scoring Grad-CAM, and not for grading
    may_train: bool = False  # an external test cohort, for the variants that leave it alone
    exclude_flagged: bool = False  # by the quality screen
    note: str = ""  # shown under the cohort's leaderboard

    @model_validator(mode="after")
    def _check_training(self) -> Self:
        if self.may_train and (self.role != Role.EXTERNAL_TEST or self.masks):
            raise ValueError("may_train is for external test cohorts without masks")
        return self

    @property
    def lends_grades(self) -> bool:
        return not self.masks and (self.role == Role.TRAIN or self.may_train)

    def overlaps(self, other: "Cohort") -> bool:
        if self.parts is None or other.parts is None:
            return self.dataset == other.dataset
        return self.dataset == other.dataset and not set(self.parts).isdisjoint(other.parts)
