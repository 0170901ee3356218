"""How a grader is trained and probed. Recipes are data: no code knows a variant by name."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeInt,
    PositiveInt,
    model_serializer,
    model_validator,
)

from bench.config.base import Name, RunName, Settings


class Step(BaseModel):
    """A registered function and its settings, written `name` or `name: {setting: value}`."""

    model_config = ConfigDict(frozen=True)

    name: str
    settings: dict[str, JsonValue]

    @model_validator(mode="before")
    @classmethod
    def _from_yaml(cls, written: Any) -> dict[str, Any]:
        if isinstance(written, str):
            return {"name": written, "settings": {}}
        if not isinstance(written, dict) or len(written) != 1:
            raise ValueError("write one step, as `name` or as `name: {setting: value}`")
        ((name, settings),) = written.items()
        return {"name": name, "settings": {} if settings is None else settings}

    @model_serializer
    def _as_yaml(self) -> JsonValue:
        return {self.name: self.settings} if self.settings else self.name


Steps = tuple[Step, ...]
Share = Annotated[float, Field(ge=0, le=1)]
GradeBy = Literal["likeliest", "expected", "cut_points"]


class Training(Settings):
    """What graders' and segmenters' recipes share."""

    train_on: Name
    preprocessing: Steps
    augmentation: Steps = ()
    model: Step
    loss: Step
    optimiser: Step
    schedule: Step
    batch_size: PositiveInt
    epochs: PositiveInt
    patience: PositiveInt | None = None
    select_by: str


class Features(Settings):
    """Numbers about the whole photograph, which a grader reads beside its pixels."""

    lesions_from: RunName | None = None  # a segmenter's run
    fft_bands: bool = False
    # With this cohort, the lesions stay out of the network. A model fitted on it joins the two.
    fit_on: Name | None = None
    least_side: NonNegativeInt = 0  # smaller photographs keep the network's own grade
    threshold_on: Name | None = None  # fixes that model's referral threshold, if not validate_on

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.fit_on and (self.fft_bands or not self.lesions_from):
            raise ValueError("fit_on needs lesions_from, and takes no fft_bands")
        if (self.least_side or self.threshold_on) and not self.fit_on:
            raise ValueError("least_side and threshold_on need fit_on")
        return self


class Recipe(Training):
    """Everything but the seed and the data that decides a grader's answers."""

    validate_on: Name
    features: Features = Features()
    camera_balance: Share = 0  # 1 draws each camera's healthy and diseased eyes equally often
    drawn_lesions: Share = 0  # of the training images
    train_size: PositiveInt | None = None  # the side that training images shrink to
    select_by: Literal["qwk", "loss", "last"]
    views: Literal[1, 2, 4] = 1  # turned and mirrored, and averaged in prediction
    grade_by: GradeBy = "likeliest"
    refer_at_sensitivity: Annotated[float, Field(gt=0, le=1)] | None = None  # on validate_on

    @model_validator(mode="after")
    def _check(self) -> Self:
        steps = {step.name for step in self.preprocessing}
        if self.drawn_lesions and not steps >= {"fit_disc", "subtract_background"}:
            raise ValueError("drawn_lesions needs the steps fit_disc and subtract_background")
        if self.drawn_lesions and self.reads_features:
            raise ValueError("features would miss the drawn lesions; use fit_on, or draw none")
        if self.features.threshold_on and not self.refer_at_sensitivity:
            raise ValueError("threshold_on needs refer_at_sensitivity")
        return self

    @property
    def reads_features(self) -> bool:
        """Whether the network itself does."""
        return self.features != Features() and not self.features.fit_on

    @property
    def lesion_stage_cohorts(self) -> tuple[str, ...]:
        """The one that fits it, and then any that fixes its threshold."""
        if not (fit_on := self.features.fit_on):
            return ()
        threshold_on = self.features.threshold_on or self.validate_on
        return (fit_on, threshold_on) if self.refer_at_sensitivity else (fit_on,)


class Variant(Recipe):
    """A recipe, and what its runs are asked to predict."""

    description: str = ""
    floor: bool = False  # a control that sees no disease, which any real grader must beat
    shortened: str = ""  # how it falls short of the recipe that it stands for
    post_hoc: bool = False  # changed after its test results were seen
    ablation_of: Name | None = None
    note: str = ""  # shown under the leaderboards
    cohorts: tuple[Name, ...] | None = None
    probes: tuple[Name, ...] = ()

    @property
    def recipe(self) -> Recipe:
        return Recipe(**{field: getattr(self, field) for field in Recipe.model_fields})


class Probe(Settings):
    """A change to the preprocessing, made at prediction time only."""

    description: str = ""
    cohorts: tuple[Name, ...]
    before: Steps = ()
    without: tuple[str, ...] = ()
    after: Steps = ()

    def applied_to(self, preprocessing: Steps) -> Steps:
        kept = (step for step in preprocessing if step.name not in self.without)
        return (*self.before, *kept, *self.after)
