"""Grading as a task for the loop, and the inference that validation and predict share."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bench.config.recipe import Recipe
from bench.console import progress
from bench.icdr import GRADES
from bench.imaging.drawn_lesions import draw_lesions
from bench.models.graders import BackboneGrader
from bench.models.lesion_stage import LesionStage
from bench.models.parts import FittedStandardise
from bench.stats.agreement import confusion_matrix, qwk
from bench.stats.decisions import cut_points_for, decide, threshold_for
from bench.stats.inputs import Bools, Floats
from bench.training.balance import draw_evenly
from bench.training.batches import as_input, augmenter, in_batches, to_device
from bench.training.device import explaining_memory
from bench.training.loop import Rows
from bench.training.losses import LOSSES

# Small batches stay in the cache. Below this, one thread takes a slow path for 1x1 convolutions.
_CPU_BATCH = 16
_GPU_PIXELS = 128 * 224**2
_MIRRORS = ([2, 3], [2], [3])  # the axes to flip, for each view after the first


@dataclass(frozen=True)
class Examples:
    """What a grader reads of some photographs."""

    images: NDArray[np.uint8]  # (count, size, size, 3), usually memory-mapped
    features: NDArray[np.float32]  # (count, any number)

    def __len__(self) -> int:
        return len(self.images)

    @property
    def measured(self) -> Bools:
        """Which have all of their features."""
        return np.asarray(~np.isnan(self.features).any(axis=1), bool)

    def batch_size(self, device: torch.device) -> int:
        """For inference."""
        return (
            _CPU_BATCH if device.type == "cpu" else max(1, _GPU_PIXELS // self.images.shape[1] ** 2)
        )

    def batch(self, rows: Rows | slice, device: torch.device) -> tuple[Tensor, Tensor]:
        return as_input(self.images[rows], device), to_device(self.features[rows], device)


@dataclass(frozen=True)
class GradedExamples:
    """The rows that have a grade, and those grades."""

    examples: Examples
    rows: Rows
    grades: NDArray[np.int64]

    @classmethod
    def of(cls, examples: Examples, grades: Sequence[int | None]) -> "GradedExamples":
        rows = np.flatnonzero([grade is not None for grade in grades])
        return cls(examples, rows, np.array(grades)[rows].astype(np.int64))


class GradingTask:
    def __init__(
        self,
        recipe: Recipe,
        train: GradedExamples,
        validation: GradedExamples,
        device: torch.device,
        shares: Floats | None = None,
    ) -> None:
        """`shares` is how much of an epoch each training row makes up. None draws each once."""
        self.device = device
        self._recipe = recipe
        self._shares = shares
        self._train = train
        self._validation = validation
        self._augment = augmenter(recipe.augmentation)
        counts = torch.from_numpy(np.bincount(train.grades, minlength=GRADES)).float()
        self._criterion = LOSSES.bind(recipe.loss)(counts).to(device)
        self._unweighted = LOSSES.bind(recipe.loss)(torch.ones(GRADES)).to(device)

    def batches(self, rng: np.random.Generator) -> list[Rows]:
        rows = rng.permutation(len(self._train.rows))
        if self._shares is not None:
            rows = rng.permutation(rows[draw_evenly(self._shares[rows], rng)])
        return in_batches(rows, self._recipe.batch_size)

    def loss(self, model: nn.Module, rows: Rows) -> Tensor:
        images, features = self._train.examples.batch(self._train.rows[rows], self.device)
        grades = to_device(self._train.grades[rows], self.device)
        if self._recipe.drawn_lesions:
            with torch.autocast(self.device.type, enabled=False):
                images, grades = draw_lesions(images, grades, self._recipe.drawn_lesions)
        if size := self._recipe.train_size:
            images = nn.functional.interpolate(images, size, mode="bilinear")
        loss: Tensor = self._criterion(model(self._augment(images), features), grades)
        return loss

    def validate(self, model: nn.Module) -> dict[str, float | None]:
        data = self._validation
        logits = infer(model, data.examples, self.device, "Validating", data.rows)
        loss = self._unweighted(logits, to_device(data.grades, self.device)).item()
        graded = decide(as_probabilities(logits.nan_to_num()), self._recipe.grade_by).grade
        assert graded is not None
        kappa = float(qwk(confusion_matrix(data.grades, graded)))
        return {"loss": loss, "qwk": None if np.isnan(kappa) else kappa}


@dataclass(frozen=True)
class Decisions:
    """Where a recipe draws its lines, if it fits them."""

    threshold: float | None = None
    cut_points: tuple[float, ...] | None = None


def fit_decisions(
    model: nn.Module, recipe: Recipe, data: GradedExamples, device: torch.device
) -> Decisions:
    sensitivity, fits_grades = recipe.refer_at_sensitivity, recipe.grade_by == "cut_points"
    if not (sensitivity or fits_grades):
        return Decisions()
    logits = infer(model, data.examples, device, "Validating", data.rows, recipe.views)
    answers = data.grades, as_probabilities(logits)
    return Decisions(
        threshold_for(sensitivity, *answers) if sensitivity else None,
        cut_points_for(*answers) if fits_grades else None,
    )


def with_lesion_stage(
    network: nn.Module, recipe: Recipe, data: GradedExamples, device: torch.device
) -> nn.Module:
    images, features = data.examples.images, data.examples.features
    pixels_only = Examples(images, features[:, :0])
    logits = infer(
        network, pixels_only, device, "Fitting the lesion stage", data.rows, recipe.views
    )
    model = LesionStage(network, features.shape[1]).to(device)
    model.fit(logits, to_device(features[data.rows], device), data.grades)
    return model


def fit_scaling(model: nn.Module, train: GradedExamples) -> None:
    """Give the layers that standardise by the training data their means and SDs."""
    if not isinstance(model, BackboneGrader):
        return
    for layer in model.embed.modules():
        if isinstance(layer, FittedStandardise):
            features = torch.tensor(train.examples.features[train.rows])
            layer.fit(features.mean(dim=0), features.std(dim=0, correction=0))
    if layers := [x for x in model.branches.modules() if isinstance(x, FittedStandardise)]:
        each = torch.tensor(
            np.array([cv2.meanStdDev(train.examples.images[x]) for x in train.rows])
        )
        means, sds = each[..., 0].unbind(dim=1)
        variance = sds.square().mean(dim=0) + means.var(dim=0, correction=0)
        for layer in layers:
            layer.fit(means.mean(dim=0) / 255, variance.sqrt() / 255)


@torch.no_grad()
@explaining_memory()
def infer(
    model: nn.Module,
    examples: Examples,
    device: torch.device,
    title: str | None,
    rows: Rows | None = None,
    views: int = 1,
) -> Tensor:
    """Logits (rows, 5), always in float32. Without `rows`, of every example."""
    model.eval()
    rows = np.arange(len(examples)) if rows is None else rows
    size = examples.batch_size(device)
    starts = progress(range(0, len(rows), size), title)
    batches = (examples.batch(rows[at : at + size], device) for at in starts)
    return torch.cat([over_views(model, *batch, views) for batch in batches])


def over_views(model: nn.Module, images: Tensor, features: Tensor, views: int) -> Tensor:
    """The mean logits of an image, its half turn, and then its two mirror images."""
    mirrored = (model(images.flip(axes), features) for axes in _MIRRORS[: views - 1])
    logits: Tensor = sum(mirrored, model(images, features)) / views
    return logits


def as_probabilities(logits: Tensor) -> Floats:
    return logits.cpu().double().softmax(dim=1).numpy()
