"""Augmentations, applied to whole batches on the training device.

Images are (batch, 3, height, width), from 0 to 1. Each image draws its own parameters.
"""

import math
from typing import Annotated

import torch
from pydantic import Field, PositiveFloat
from torch import Tensor
from torch.nn.functional import affine_grid, grid_sample

from bench.registry import Registry

Probability = Annotated[float, Field(ge=0, le=1)]


def _chosen(images: Tensor, probability: float) -> Tensor:
    return torch.rand(len(images), 1, 1, 1, device=images.device) < probability


def _uniform(images: Tensor, low: float, high: float) -> Tensor:
    return torch.empty(len(images), 1, 1, 1, device=images.device).uniform_(low, high)


def horizontal_flip(images: Tensor, *, probability: Probability) -> Tensor:
    return torch.where(_chosen(images, probability), images.flip(3), images)


def vertical_flip(images: Tensor, *, probability: Probability) -> Tensor:
    return torch.where(_chosen(images, probability), images.flip(2), images)


def rotate(images: Tensor, *, degrees: PositiveFloat, probability: Probability) -> Tensor:
    """Turn about the centre by up to `degrees` either way, filling the corners with black."""
    angle = _uniform(images, -math.radians(degrees), math.radians(degrees)).flatten()
    cos, sin, zero = angle.cos(), angle.sin(), torch.zeros_like(angle)
    matrices = torch.stack([cos, -sin, zero, sin, cos, zero], dim=1).view(-1, 2, 3)
    grid = affine_grid(matrices, list(images.shape), align_corners=False)
    turned = grid_sample(images, grid, align_corners=False)
    return torch.where(_chosen(images, probability), turned, images)


def brightness(
    images: Tensor, *, low: PositiveFloat, high: PositiveFloat, probability: Probability
) -> Tensor:
    factor = torch.where(_chosen(images, probability), _uniform(images, low, high), 1.0)
    return (images * factor).clamp_(max=1)


AUGMENTATIONS: Registry[Tensor] = Registry(
    "augmentation",
    {
        "brightness": brightness,
        "horizontal_flip": horizontal_flip,
        "rotate": rotate,
        "vertical_flip": vertical_flip,
    },
)
