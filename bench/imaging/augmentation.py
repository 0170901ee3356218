"""Augmentations, applied to whole batches on the training device.

Images are (batch, 3, height, width), from 0 to 1. Each image draws its own parameters. Any
further channels are masks, which move with the image and keep their values.
"""

import math
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Concatenate, ParamSpec

import torch
from pydantic import Field, PositiveFloat
from torch import Tensor
from torch.nn.functional import grid_sample, interpolate

from bench.registry import Registry

Probability = Annotated[float, Field(ge=0, le=1)]
P = ParamSpec("P")
Augmentation = Callable[Concatenate[Tensor, P], Tensor]


def _sparing_masks(change: Augmentation[P]) -> Augmentation[P]:
    @wraps(change)
    def change_colours(images: Tensor, /, *args: P.args, **settings: P.kwargs) -> Tensor:
        colours = change(images[:, :3], *args, **settings)
        return colours if images.shape[1] <= 3 else torch.cat([colours, images[:, 3:]], dim=1)

    return change_colours


def _chosen(images: Tensor, probability: float) -> Tensor:
    return torch.rand(len(images), 1, 1, 1, device=images.device) < probability


def _chosen_rows(images: Tensor, probability: float) -> Tensor:
    """Drawn on the host, which would otherwise wait for a GPU to learn their number."""
    return (torch.rand(len(images)) < probability).nonzero().flatten()


def _uniform(images: Tensor, low: float, high: float) -> Tensor:
    return torch.empty(len(images), 1, 1, 1, device=images.device).uniform_(low, high)


def horizontal_flip(images: Tensor, *, probability: Probability) -> Tensor:
    return torch.where(_chosen(images, probability), images.flip(3), images)


def vertical_flip(images: Tensor, *, probability: Probability) -> Tensor:
    return torch.where(_chosen(images, probability), images.flip(2), images)


def rotate(images: Tensor, *, degrees: PositiveFloat, probability: Probability) -> Tensor:
    """Turn about the centre by up to `degrees` either way, filling the corners with black."""
    angle = _uniform(images, -math.radians(degrees), math.radians(degrees)).flatten()
    return _transformed(images, angle.cos(), angle.sin(), probability)


def zoom(
    images: Tensor, *, low: PositiveFloat, high: PositiveFloat, probability: Probability
) -> Tensor:
    """Scale about the centre, cropping or padding with black."""
    factor = _uniform(images, low, high).flatten()
    return _transformed(images, 1 / factor, 0 * factor, probability)


def _transformed(images: Tensor, cos: Tensor, sin: Tensor, probability: float) -> Tensor:
    """Resampling is the dearest step, so only the chosen images go through it."""
    rows = _chosen_rows(images, probability).to(images.device, non_blocking=True)
    # Pixel centres, from -1 to 1. torch's affine_grid takes longer than the resampling itself.
    y, x = ((2 * torch.arange(n, device=images.device) + 1) / n - 1 for n in images.shape[2:])
    across, down = (torch.stack(pair, dim=1)[rows, None] for pair in ((cos, sin), (-sin, cos)))
    each_row, each_column = (y[:, None] * down).tile(len(x)), (x[:, None] * across).flatten(1)
    grid = (each_row + each_column[:, None]).unflatten(2, (-1, 2))
    moved = grid_sample(images[rows], grid, align_corners=False)
    return images.clone().index_copy_(0, rows, moved)


@_sparing_masks
def brightness(
    images: Tensor, *, low: PositiveFloat, high: PositiveFloat, probability: Probability
) -> Tensor:
    factor = torch.where(_chosen(images, probability), _uniform(images, low, high), 1.0)
    return (images * factor).clamp_(max=1)


@_sparing_masks
def contrast(
    images: Tensor,
    *,
    low: PositiveFloat,
    high: PositiveFloat,
    probability: Probability,
    each_channel: bool = False,
) -> Tensor:
    """Scale about each channel's mean, by one factor or by one for each channel."""
    factor = images.new_empty(len(images), 3 if each_channel else 1, 1, 1).uniform_(low, high)
    mean = images.mean(dim=(2, 3), keepdim=True)
    changed = ((images - mean) * factor + mean).clamp_(0, 1)
    return torch.where(_chosen(images, probability), changed, images)


@_sparing_masks
def low_resolution(
    images: Tensor, *, most: Annotated[float, Field(gt=1)], probability: Probability
) -> Tensor:
    """Shrink by a factor of up to `most` and enlarge again, as a small source file would be."""
    images, size = images.clone(), images.shape[2:]
    for row in _chosen_rows(images, probability).tolist():
        factor = 1 + (most - 1) * torch.rand(()).item()
        smaller = [int(side / factor) for side in size]
        small = interpolate(images[row, None], smaller, mode="bilinear", antialias=True)
        images[row] = interpolate(small, size, mode="bicubic")[0].clamp_(0, 1)
    return images


AUGMENTATIONS: Registry[Tensor] = Registry(
    "augmentation",
    {
        "brightness": brightness,
        "contrast": contrast,
        "horizontal_flip": horizontal_flip,
        "low_resolution": low_resolution,
        "rotate": rotate,
        "vertical_flip": vertical_flip,
        "zoom": zoom,
    },
)
