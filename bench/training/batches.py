"""From arrays to a network's input, for graders and segmenters alike."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench.config.recipe import Steps
from bench.imaging.augmentation import AUGMENTATIONS


def in_batches(rows: NDArray[Any], size: int) -> list[NDArray[Any]]:
    # A last row on its own joins the batch before it: BatchNorm needs two.
    return np.split(rows, range(size, len(rows) - 1, size))


def to_device(values: NDArray[Any], device: torch.device) -> Tensor:
    """From pinned memory a GPU copies in its own time, so the host goes on to the next batch."""
    on_host = torch.tensor(values)
    return on_host.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else on_host


def as_input(images: NDArray[np.uint8], device: torch.device) -> Tensor:
    """(batch, height, width, channels) of 255, as (batch, channels, height, width) of 1."""
    # The permutation is free, and leaves the batch channels-last.
    return to_device(images, device).float().div_(255).permute(0, 3, 1, 2)


def augmenter(steps: Steps) -> Callable[[Tensor], Tensor]:
    functions = [AUGMENTATIONS.bind(step) for step in steps]

    def augment(images: Tensor) -> Tensor:
        # bfloat16 cannot hold a sampling grid to the pixel.
        with torch.autocast(images.device.type, enabled=False):
            for function in functions:
                images = function(images)
        return images.contiguous(memory_format=torch.channels_last)

    return augment
