"""Each stage's share of the study, as a file of its own.

DVC cannot look up a run's variant, or a variant's cohorts. So validate and plan write these
files, a stage depends on its file and reads nothing else of params.yaml, and DVC reruns exactly
the stages whose file has changed.
"""

from pathlib import Path

from bench import layout
from bench.config.base import Settings
from bench.config.cohorts import Cohort, Dataset, Pool
from bench.config.recipe import Features, Recipe, Steps
from bench.config.segmenter import SegmenterRecipe
from bench.datasets.prepared import Prepared
from bench.files import digest


class CohortsJob(Settings):
    cohorts: dict[str, Cohort]
    preprocessings: dict[str, list[Steps]]  # by cohort: what the live runs will read


class PrepareJob(CohortsJob):
    dataset: Dataset
    pooled: bool  # whether a pool takes all of its images


class PoolJob(CohortsJob):
    pool: Pool


class CohortImages(Prepared):
    """The fingerprints make a job change when the photographs, or their lesion features, do."""

    images_fingerprint: str
    features_digest: str | None = None

    @classmethod
    def fingerprinted(cls, cohort: Prepared) -> "CohortImages":
        return CohortImages(**dict(cohort), images_fingerprint=cohort.index().fingerprint)


class LabelledCohort(CohortImages):
    labels_fingerprint: str  # of its grades, or of its masks

    @classmethod
    def with_masks(cls, cohort: Prepared) -> "LabelledCohort":
        return cls(**dict(cls.fingerprinted(cohort)), labels_fingerprint=cohort.masks().fingerprint)

    @property
    def fingerprint(self) -> str:
        return digest(self.images_fingerprint, self.labels_fingerprint)


class LesionStageJob(Settings):
    cohort: LabelledCohort
    left_out: list[str]  # the segmenter trained on these, and so is too sure of them
    validation: LabelledCohort | None  # for its referral threshold


class TrainJob(Settings):
    recipe: Recipe
    seed: int
    synthetic: bool
    train: LabelledCohort
    validation: LabelledCohort
    held_out: list[str]  # a fold of the training images
    own_files: dict[Path, str]  # digests
    lesion_stage: LesionStageJob | None

    @property
    def cohorts(self) -> list[LabelledCohort]:
        own = (stage.cohort, stage.validation) if (stage := self.lesion_stage) else ()
        return [self.train, self.validation, *filter(None, own)]

    @property
    def of_the_network(self) -> "TrainJob":
        """All that decides the network's weights, which the lesion stage does not."""
        if self.lesion_stage is None:
            return self
        recipe = self.recipe.model_copy(update={"features": Features()})
        return self.model_copy(update={"recipe": recipe, "lesion_stage": None})


class PredictTarget(Settings):
    images: CohortImages
    preprocessing: Steps


class PredictJob(Settings):
    targets: dict[str, PredictTarget]  # by result name
    # Grad-CAM: of a sample of these cohorts, and of every image of those.
    sampled: list[CohortImages]
    masked: list[CohortImages]


class EvaluateJob(Settings):
    synthetic: bool
    results: dict[str, tuple[Prepared, str | None]]  # by name: cohort, and probe
    masked: list[Prepared]
    seen: tuple[str, ...]  # the cohorts that trained the run or chose its epoch
    validate_on: str | None  # None for an imported model


class TrainSegmenterJob(Settings):
    recipe: SegmenterRecipe
    seed: int
    synthetic: bool
    cohort: LabelledCohort
    training: list[str]  # images
    held_out: list[str]


class SegmentTarget(Settings):
    cohort: LabelledCohort
    images: list[str]
    reduced_to: int | None


class MeasuredCohort(CohortImages):
    least_side: int  # no grader reads the lesions of a smaller photograph


class SegmentJob(Settings):
    targets: dict[str, SegmentTarget]  # by result name
    features: list[MeasuredCohort]  # the cohorts whose lesions a grader reads


class EvaluateLesionsJob(Settings):
    synthetic: bool
    results: dict[str, Prepared]  # by name


def dataset_job_path(dataset: str) -> Path:
    return layout.DATASET_JOBS / f"{dataset}.json"


def run_job_path(run: str, stage: str) -> Path:
    return layout.RUN_JOBS / run / f"{stage}.json"


def segmenter_job_path(run: str, stage: str) -> Path:
    return layout.SEGMENTER_JOBS / run / f"{stage}.json"
