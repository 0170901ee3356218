"""Segmentation as a task for the loop."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from bench.config.segmenter import SegmenterRecipe
from bench.datasets.masked_arrays import MaskedImage
from bench.errors import InputError
from bench.lesions import LESIONS
from bench.models.segmenters import SEGMENTERS
from bench.training.batches import as_input, augmenter, in_batches
from bench.training.checkpoint import Progress
from bench.training.device import fast_arithmetic, place
from bench.training.loop import fit
from bench.training.losses import SEGMENTATION_LOSSES
from bench.training.patches import SAMPLERS, Masks, Patches, cut_out, grid


def train_network(
    recipe: SegmenterRecipe,
    train: Sequence[MaskedImage],
    validation: Sequence[MaskedImage],
    seed: int,
    device: torch.device,
    checkpoint: Path,
) -> Progress:
    task = SegmentationTask(recipe, train, validation, seed, device)
    torch.manual_seed(seed)
    model = place(SEGMENTERS.bind(recipe.model)(len(recipe.lesions), True), device)
    return fit(model, task, recipe, seed, checkpoint)


class SegmentationTask:
    def __init__(
        self,
        recipe: SegmenterRecipe,
        train: Sequence[MaskedImage],
        validation: Sequence[MaskedImage],
        seed: int,
        device: torch.device,
    ) -> None:
        self.device = device
        self._recipe = recipe
        self._train = train
        self._validation = validation
        self._channels = [LESIONS.index(lesion) for lesion in recipe.lesions]
        self._augment = augmenter(recipe.augmentation)
        self._criterion = SEGMENTATION_LOSSES.bind(recipe.loss)
        sampler = SAMPLERS.bind(recipe.sampling)
        self._sample = sampler(
            self._masks(train, "training"), recipe.patch, np.random.default_rng(seed)
        )
        self._validation_patches, _ = grid(self._masks(validation, "held-out"), recipe.patch)

    def batches(self, rng: np.random.Generator) -> list[Patches]:
        return in_batches(self._sample(rng), self._recipe.batch_size)

    def loss(self, model: nn.Module, rows: Patches) -> Tensor:
        images, masks = self._split(self._augment(self._load(self._train, rows)))
        return self._criterion(model(images), masks)

    @torch.no_grad()
    def validate(self, model: nn.Module) -> dict[str, float | None]:
        """On the tiles that hold a lesion. Soft Dice is the mean of the tiles' own."""
        model.eval()
        losses, dice = [], []
        for rows in in_batches(self._validation_patches, self._recipe.batch_size):
            images, masks = self._split(self._load(self._validation, rows))
            with fast_arithmetic(self.device):
                logits = model(images).float()
            losses += [self._criterion(logits, masks).item()] * len(rows)
            found, area = logits.sigmoid(), masks.sum((2, 3))
            scores = 2 * (found * masks).sum((2, 3)) / (found.sum((2, 3)) + area)
            dice += scores[area > 0].tolist()
        return {"loss": float(np.mean(losses)), "soft_dice": float(np.mean(dice))}

    def _masks(self, images: Sequence[MaskedImage], name: str) -> Masks:
        masks = [image.masks.take(self._channels, axis=2) for image in images]
        if not any(mask.any() for mask in masks):
            lesions = " or ".join(self._recipe.lesions)
            raise InputError(f"no {name} image shows {lesions}; change held_out, or the lesions")
        return masks

    def _load(self, images: Sequence[MaskedImage], patches: Patches) -> Tensor:
        return as_input(cut_out(images, patches, self._recipe.patch), self.device)

    def _split(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        images = batch[:, :3].contiguous(memory_format=torch.channels_last)
        return images, batch[:, 3:][:, self._channels]
