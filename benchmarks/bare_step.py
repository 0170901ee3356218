"""A planned run's network on one batch that is already on the device: the most a loop could do.

It takes the run, the epoch's numbers of training and of validation examples, and optionally a
mode for torch.compile.
"""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from bench.config.load import load_study
from bench.config.recipe import Variant
from bench.config.segmenter import Segmenter
from bench.imaging.preprocessing import output_size
from bench.models.graders import GRADERS, Blueprint
from bench.models.segmenters import SEGMENTERS
from bench.training.batches import as_input, in_batches
from bench.training.device import fast_arithmetic, place, set_up_device
from bench.training.grading import Examples
from bench.training.losses import SEGMENTATION_LOSSES
from bench.training.optimisation import OPTIMISERS

Loss = Callable[[int], Tensor]  # of that many examples


def noise(count: int, side: int) -> np.ndarray:
    return np.random.default_rng(0).integers(256, size=(count + 1, side, side, 3), dtype=np.uint8)


def grader(recipe: Variant, device: torch.device) -> tuple[nn.Module, Loss, int]:
    side = output_size(recipe.preprocessing) or 0
    model = GRADERS.bind(recipe.model)(Blueprint(side))
    inferred = Examples(noise(0, side), np.zeros((1, 0), np.float32)).batch_size(device)
    images = as_input(noise(max(recipe.batch_size, inferred), side), device)
    grades = torch.arange(len(images), device=device) % 5

    def loss(count: int) -> Tensor:
        logits = model(images[:count], images.new_zeros(count, 0))
        return nn.functional.cross_entropy(logits, grades[:count])

    return model, loss, inferred


def segmenter(recipe: Segmenter, device: torch.device) -> tuple[nn.Module, Loss, int]:
    model = SEGMENTERS.bind(recipe.model)(len(recipe.lesions), False)
    images = as_input(noise(recipe.batch_size, recipe.patch), device)
    masks = (images[:, [0] * len(recipe.lesions)] > 0.9).float()
    criterion = SEGMENTATION_LOSSES.bind(recipe.loss)
    return model, lambda count: criterion(model(images[:count]), masks[:count]), recipe.batch_size


def main(name: str, training: int, validation: int, compile_mode: str | None) -> None:
    study, device = load_study(), set_up_device()
    recipe = {**study.variants, **study.segmenters}[name]
    model, loss, inferred = (grader if name in study.variants else segmenter)(recipe, device)
    optimiser = OPTIMISERS.bind(recipe.optimiser)(place(model, device))
    validating = nullcontext if name in study.variants else partial(fast_arithmetic, device)
    if compile_mode:
        model.compile(mode=compile_mode)
    for epoch in range(1, recipe.epochs + 1):
        model.train()
        for rows in in_batches(np.arange(training), recipe.batch_size):
            with fast_arithmetic(device):
                value = loss(len(rows))
            optimiser.zero_grad()
            value.backward()
            optimiser.step()
        print(f"Trained: {value.item():.3f}")
        model.eval()
        with torch.no_grad(), validating():
            for rows in in_batches(np.arange(validation), inferred):
                value = loss(len(rows))
        print(f"Epoch {epoch}: {value.item():.3f}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), next(iter(sys.argv[4:]), None))
