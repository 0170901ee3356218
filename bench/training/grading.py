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
from bench.models.graders import BackboneGrader
from bench.models.parts import FittedStandardise
from bench.stats.agreement import confusion_matrix, qwk
from bench.training.batches import as_input, augmenter, in_batches, to_device
from bench.training.device import explaining_memory
from bench.training.loop import Rows
from bench.training.losses import LOSSES

# Small batches stay in the cache. Below this, one thread takes a slow path for 1x1 convolutions.
_CPU_BATCH = 16
_GPU_PIXELS = 128 * 224**2


@dataclass(frozen=True)
class Examples:
    """What a grader reads of some photographs."""

    images: NDArray[np.uint8]  # (count, size, size, 3), usually memory-mapped
    features: NDArray[np.float32]  # (count, any number)

    def __len__(self) -> int:
        return len(self.images)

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
    ) -> None:
        self.device = device
        self._train = train
        self._validation = validation
        self._batch_size = recipe.batch_size
        self._augment = augmenter(recipe.augmentation)
        counts = torch.from_numpy(np.bincount(train.grades, minlength=GRADES)).float()
        self._criterion = LOSSES.bind(recipe.loss)(counts).to(device)
        self._unweighted = LOSSES.bind(recipe.loss)(torch.ones(GRADES)).to(device)

    def batches(self, rng: np.random.Generator) -> list[Rows]:
        return in_batches(rng.permutation(len(self._train.rows)), self._batch_size)

    def loss(self, model: nn.Module, rows: Rows) -> Tensor:
        images, features = self._train.examples.batch(self._train.rows[rows], self.device)
        grades = to_device(self._train.grades[rows], self.device)
        loss: Tensor = self._criterion(model(self._augment(images), features), grades)
        return loss

    def validate(self, model: nn.Module) -> dict[str, float | None]:
        data = self._validation
        logits = infer(model, data.examples, self.device, "Validating", data.rows)
        loss = self._unweighted(logits, to_device(data.grades, self.device)).item()
        kappa = float(qwk(confusion_matrix(data.grades, logits.argmax(1).cpu().numpy())))
        return {"loss": loss, "qwk": None if np.isnan(kappa) else kappa}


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
) -> Tensor:
    """Logits (rows, 5), always in float32. Without `rows`, of every example."""
    model.eval()
    rows = np.arange(len(examples)) if rows is None else rows
    size = examples.batch_size(device)
    starts = progress(range(0, len(rows), size), title)
    return torch.cat([model(*examples.batch(rows[at : at + size], device)) for at in starts])
