"""Augmentations, applied in place to batches on the training device.

Images are (batch, 3, height, width), from 0 to 1. Each image draws its own parameters. Any
further channels are masks, which move with the image and keep their values.
"""

import math
from collections.abc import Callable
from typing import Annotated

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import grid_sample, interpolate, pad

from bench.registry import Registry

Probability = Annotated[float, Field(ge=0, le=1)]
Level = Probability  # 0 is black, and 1 is white
Change = Callable[[Tensor], Tensor]

_GLARE_GRID = 96
_GLARE_RADII = 0.015, 0.07  # shares of the side, and larger than cotton-wool spots


def horizontal_flip(images: Tensor, *, probability: Probability) -> Tensor:
    return _change_some(images, probability, lambda chosen: chosen.flip(3))


def vertical_flip(images: Tensor, *, probability: Probability) -> Tensor:
    return _change_some(images, probability, lambda chosen: chosen.flip(2))


def rotate(
    images: Tensor,
    *,
    degrees: PositiveFloat,
    probability: Probability,
    zoom: tuple[PositiveFloat, PositiveFloat] | None = None,
    fill: Level = 0,
) -> Tensor:
    """Turn about the centre by up to `degrees` either way. `zoom` scales in the same resampling."""

    def turn(chosen: Tensor) -> Tensor:
        angle = _uniform(chosen, -math.radians(degrees), math.radians(degrees)).flatten()
        factor = _uniform(chosen, *zoom).flatten() if zoom else 1
        return _resampled(chosen, angle.cos() / factor, angle.sin() / factor, fill)

    return _change_some(images, probability, turn)


def zoom(
    images: Tensor, *, low: PositiveFloat, high: PositiveFloat, probability: Probability
) -> Tensor:
    """Scale about the centre, cropping or padding with black."""

    def scale(chosen: Tensor) -> Tensor:
        factor = _uniform(chosen, low, high).flatten()
        return _resampled(chosen, 1 / factor, 0 * factor)

    return _change_some(images, probability, scale)


def cut_bands(
    images: Tensor,
    *,
    most: Annotated[float, Field(gt=0, lt=0.5)],
    fill: Level,
    probability: Probability,
) -> Tensor:
    """Hide up to `most` of the height at the top, and at the bottom, as some cameras do."""

    def cut(chosen: Tensor) -> Tensor:
        height = chosen.shape[2]
        rows = (torch.arange(height, device=chosen.device)[:, None] + 0.5) / height
        top, bottom = (_uniform(chosen, most / 2, most) for _ in range(2))
        chosen.masked_fill_(hidden := (rows < top) | (rows > 1 - bottom), 0)
        chosen[:, :3].masked_fill_(hidden, fill)
        return chosen

    return _change_some(images, probability, cut)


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


def sharpness(
    images: Tensor, *, low: NonNegativeFloat, high: PositiveFloat, probability: Probability
) -> Tensor:
    """Scale the detail that a 3 x 3 blur removes: under 1 softens, and over 1 sharpens."""

    def rescale_detail(chosen: Tensor) -> Tensor:
        planes = chosen.contiguous()
        blurred = pad(planes, (1, 1, 1, 1), mode="replicate")
        for _ in range(2):
            blurred = (blurred[..., 1:] + blurred[..., :-1]) / 2
            blurred = (blurred[..., 1:, :] + blurred[..., :-1, :]) / 2
        return blurred.lerp(planes, _uniform(planes, low, high))

    return _recolour_some(images, probability, rescale_detail)


def noise(images: Tensor, *, most: PositiveFloat, probability: Probability) -> Tensor:
    """Add Gaussian noise with an SD of up to `most`."""

    def add(chosen: Tensor) -> Tensor:
        return chosen.addcmul(
            torch.randn(chosen.shape, device=chosen.device), _uniform(chosen, 0, most)
        )

    return _recolour_some(images, probability, add)


def glare(images: Tensor, *, spots: PositiveInt, probability: Probability) -> Tensor:
    """Add up to that many soft, pale spots and streaks, as lenses and eyelashes do."""

    def shine(chosen: Tensor) -> Tensor:
        def each_spot(low: float, high: float) -> Tensor:
            return _uniform(chosen, low, high, channels=spots)

        steps = torch.linspace(0, 1, _GLARE_GRID, device=chosen.device)
        x, y = steps - each_spot(0.1, 0.9), steps[:, None] - each_spot(0.1, 0.9)
        angle, width = each_spot(0, math.pi), each_spot(*map(math.log, _GLARE_RADII)).exp()
        along = (x * angle.cos() + y * angle.sin()) / (1 + 6 * each_spot(0, 1) ** 3)
        distance = (along.square() + (y * angle.cos() - x * angle.sin()).square()) / width**2
        # The dark halo is what subtracting the background leaves around a bright spot.
        shapes = (4 - 4 * distance).clamp(min=-20).sigmoid() - 0.3 / (1 + distance / 4) ** 2
        shown = each_spot(0, 1) < _uniform(chosen, 0, 1)
        light = (shapes * each_spot(0.05, 0.45) * shown).sum(dim=1, keepdim=True)
        tint = _uniform(chosen, 0.6, 1, channels=3).sort(dim=1).values  # white to blue
        return chosen + tint * interpolate(light, chosen.shape[2:], mode="bilinear")

    return _recolour_some(images, probability, shine)


AUGMENTATIONS: Registry[Tensor] = Registry(
    "augmentation",
    {
        "brightness": brightness,
        "contrast": contrast,
        "cut_bands": cut_bands,
        "glare": glare,
        "horizontal_flip": horizontal_flip,
        "low_resolution": low_resolution,
        "noise": noise,
        "rotate": rotate,
        "sharpness": sharpness,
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


def _resampled(images: Tensor, cos: Tensor, sin: Tensor, fill: float = 0) -> Tensor:
    # Pixel centres, from -1 to 1. torch's affine_grid takes longer than the resampling itself.
    y, x = ((2 * torch.arange(n, device=images.device) + 1) / n - 1 for n in images.shape[2:])
    across, down = (torch.stack(pair, dim=1)[:, None] for pair in ((cos, sin), (-sin, cos)))
    each_row, each_column = (y[:, None] * down).tile(len(x)), (x[:, None] * across).flatten(1)
    grid = (each_row + each_column[:, None]).unflatten(2, (-1, 2))
    if not fill:
        return grid_sample(images, grid, align_corners=False)
    images[:, :3] -= fill
    resampled = grid_sample(images, grid, align_corners=False)
    resampled[:, :3].add_(fill).clamp_(0, 1)
    return resampled
