"""How a lesion segmenter is trained and applied."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from bench.config.base import Name
from bench.config.recipe import Step, Training
from bench.lesions import LESIONS, THRESHOLDS, Lesion

NETWORK_STRIDE = 32  # a U-Net halves its input five times
Side = Annotated[int, Field(gt=0, multiple_of=NETWORK_STRIDE)]


class SegmenterRecipe(Training):
    """Everything but the seed, the split and the data that decides a segmenter's masks."""

    held_out: PositiveInt
    lesions: Annotated[tuple[Lesion, ...], Field(min_length=1)] = LESIONS
    network_per_lesion: bool = False
    patience_by_lesion: dict[Lesion, PositiveInt] = Field(default_factory=dict)
    diameter: PositiveInt | None = None  # of the retina; None keeps the photograph's pixels
    patch: Side
    sampling: Step
    select_by: Literal["soft_dice", "loss", "last"]
    window: Side
    overlap: NonNegativeInt = 0
    average_flips: bool = False
    thresholds: Annotated[tuple[float, ...], Field(min_length=1)] = THRESHOLDS
    threshold_by: Literal["patch_dice", "image_dice"]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not set(self.thresholds) <= set(THRESHOLDS):
            raise ValueError("thresholds must be multiples of 0.05, from 0.05 to 0.95")
        if self.overlap >= self.window:
            raise ValueError("overlap must be less than window")
        if self.patience_by_lesion and not self.network_per_lesion:
            raise ValueError("patience_by_lesion needs network_per_lesion")
        if len(set(self.lesions)) < len(self.lesions):
            raise ValueError("lesions must name each lesion once")
        return self

    @property
    def networks(self) -> dict[str, "SegmenterRecipe"]:
        """Each network's own recipe, by the network's name."""
        if not self.network_per_lesion:
            return {"joint": self}
        patience = dict.fromkeys(self.lesions, self.patience) | self.patience_by_lesion
        return {
            lesion: self.model_copy(update={"lesions": (lesion,), "patience": patience[lesion]})
            for lesion in self.lesions
        }


class Segmenter(SegmenterRecipe):
    """A recipe, and what its runs are scored on."""

    description: str = ""
    cohorts: tuple[Name, ...] | None = None
    reduced_to: tuple[PositiveInt, ...] = ()  # diameters at which to try smaller sources too

    @property
    def recipe(self) -> SegmenterRecipe:
        return SegmenterRecipe(**{x: getattr(self, x) for x in SegmenterRecipe.model_fields})
