"""A run's record: what was trained, on what, with what, and how it went."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from bench.config.base import Settings
from bench.config.recipe import Recipe, Steps
from bench.config.segmenter import SegmenterRecipe
from bench.lesions import Lesion
from bench.results.documents import read_document


class Epoch(Settings):
    number: int
    learning_rate: float
    loss: float
    validation: dict[str, float | None]
    seconds: float


class TrainingData(Settings):
    dataset: str
    images: int
    images_fingerprint: str
    labels_fingerprint: str
    features_digest: str | None = None  # of the lesion features that it read
    source_sizes: dict[str, int]  # how many photographs of each WIDTHxHEIGHT


class Provenance(Settings):
    drbench: str
    commit: str | None  # None when the code did not come from git
    uncommitted_changes: bool
    libraries: dict[str, str]
    device: str


class PredictedImages(Settings):
    images_fingerprint: str
    preprocessing: Steps


class Cost(Settings):
    multiply_adds: int  # for one image
    images_per_second: float  # through the network alone, in batches
    hardware: str


class RunRecord(Settings):
    """What graders' and segmenters' records share."""

    format: Literal[1] = 1
    run: str
    seed: int
    synthetic: bool
    pretrained_weights: str | None
    parameters: int
    data: dict[str, TrainingData]  # by cohort
    held_out_images: tuple[str, ...] = ()  # of the training cohort
    provenance: Provenance
    training_seconds: float


class Record(RunRecord):
    recipe: Recipe
    features: int = 0
    cut_points: tuple[float, ...] | None = None  # on the network's expected grade
    # On the probability of referable DR: the network's, and the lesion stage's.
    referral_threshold: float | None = None
    lesion_stage_threshold: float | None = None
    best_epoch: int
    curve: tuple[Epoch, ...]
    # Predict fills these in.
    predicted: dict[str, PredictedImages] = Field(default_factory=dict)  # by result name
    cost: Cost | None = None


class NetworkTraining(Settings):
    best_epoch: int
    curve: tuple[Epoch, ...]


class SegmenterRecord(RunRecord):
    recipe: SegmenterRecipe
    training_images: tuple[str, ...]
    thresholds: dict[Lesion, float]
    networks: dict[str, NetworkTraining]
    # Segment fills these in: fingerprints of each result's images and masks, and of the images
    # of each cohort whose lesions it measured.
    segmented: dict[str, str] = Field(default_factory=dict)
    measured: dict[str, str] = Field(default_factory=dict)


def read_record(path: Path) -> Record | SegmenterRecord:
    return (SegmenterRecord if "networks" in read_document(path) else Record).read(path)
