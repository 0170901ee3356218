"""Augmentations, applied in place to batches on the training device.

Images are (batch, 3, height, width), from 0 to 1. Each image draws its own parameters. Any
further channels are masks, which move with the image and keep their values.
"""

import math
from collections.abc import Callable
from typing import Annotated

import torch
from pydantic import Field, PositiveFloat
from torch import Tensor
from torch.nn.functional import grid_sample, interpolate

from bench.registry import Registry

Probability = Annotated[float, Field(ge=0, le=1)]
Change = Callable[[Tensor], Tensor]


def horizontal_flip(images: Tensor, *, probability: Probability) -> Tensor:
    return _change_some(images, probability, lambda chosen: chosen.flip(3))


def vertical_flip(images: Tensor, *, probability: Probability) -> Tensor:
    return _change_some(images, probability, lambda chosen: chosen.flip(2))


def rotate(images: Tensor, *, degrees: PositiveFloat, probability: Probability) -> Tensor:
    """Turn about the centre by up to `degrees` either way, filling the corners with black."""

    def turn(chosen: Tensor) -> Tensor:
        angle = _uniform(chosen, -math.radians(degrees), math.radians(degrees)).flatten()
        return _resampled(chosen, angle.cos(), angle.sin())

    return _change_some(images, probability, turn)


def zoom(
    images: Tensor, *, low: PositiveFloat, high: PositiveFloat, probability: Probability
) -> Tensor:
    """Scale about the centre, cropping or padding with black."""

    def scale(chosen: Tensor) -> Tensor:
        factor = _uniform(chosen, low, high).flatten()
        return _resampled(chosen, 1 / factor, 0 * factor)

    return _change_some(images, probability, scale)


def brightness(
    images: Tensor, *, low: PositiveFloat, high: PositiveFloat, probability: Probability
) -> Tensor:
    return _recolour_some(images, probability, lambda x: x.mul_(_uniform(x, low, high)))


def contrast(
    images: Tensor,
    *,
    low: PositiveFloat,
    high: PositiveFloat,
    probability: Probability,
    each_channel: bool = False,
) -> Tensor:
    """Scale about each channel's mean, by one factor or by one for each channel."""

    def stretch(chosen: Tensor) -> Tensor:
        planes = chosen.contiguous()  # three interleaved channels defeat the CPU's vectors
        factor = _uniform(planes, low, high, channels=3 if each_channel else 1)
        return planes.mean(dim=(2, 3), keepdim=True).lerp(planes, factor)

    return _recolour_some(images, probability, stretch)


def low_resolution(
    images: Tensor, *, most: Annotated[float, Field(gt=1)], probability: Probability
) -> Tensor:
    """Shrink by a factor of up to `most` and enlarge again, as a small source file would be."""

    def blur(image: Tensor) -> Tensor:
        factor, size = 1 + (most - 1) * torch.rand(()).item(), image.shape[2:]
        smaller = [int(side / factor) for side in size]
        small = interpolate(image, smaller, mode="bilinear", antialias=True)
        enlarged: Tensor = interpolate(small, size, mode="bicubic")
        return enlarged

    return _recolour_some(images, probability, lambda x: torch.cat([*map(blur, x.split(1))]))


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


def _change_some(images: Tensor, probability: float, change: Change) -> Tensor:
    # Drawn on the host, which would otherwise wait for a GPU to learn their number.
    rows = (torch.rand(len(images)) < probability).nonzero().flatten()
    if len(rows):
        rows, pixels = rows.to(images.device, non_blocking=True), images.movedim(1, -1)
        changed = change(pixels.index_select(0, rows).movedim(-1, 1))
        pixels.index_copy_(0, rows, changed.movedim(1, -1))
    return images


def _recolour_some(images: Tensor, probability: float, change: Change) -> Tensor:
    _change_some(images[:, :3], probability, lambda chosen: change(chosen).clamp_(0, 1))
    return images


def _uniform(images: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    return images.new_empty(len(images), channels, 1, 1).uniform_(low, high)


def _resampled(images: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    # Pixel centres, from -1 to 1. torch's affine_grid takes longer than the resampling itself.
    y, x = ((2 * torch.arange(n, device=images.device) + 1) / n - 1 for n in images.shape[2:])
    across, down = (torch.stack(pair, dim=1)[:, None] for pair in ((cos, sin), (-sin, cos)))
    each_row, each_column = (y[:, None] * down).tile(len(x)), (x[:, None] * across).flatten(1)
    grid = (each_row + each_column[:, None]).unflatten(2, (-1, 2))
    return grid_sample(images, grid, align_corners=False)
