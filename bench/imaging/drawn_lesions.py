"""Drawing lesions on training images, so that eyes from every camera come in every grade.

Images are a batch (batch, 3, side, side) from 0 to 1, in which the retina fills the square.
Lengths are shares of the side.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

Range = tuple[float, float]

_REACH = 0.38  # from the centre. Cameras that crop the disc keep about this much
_EXTREME_SHARE = 0.02  # of the pixels: the darkest are vessels, and the brightest the optic disc


@dataclass(frozen=True)
class _Kind:
    bright: bool
    radius: Range
    strength: Range  # against the image's own vessels or optic disc
    spots: int  # that make up one lesion
    scatter: float  # of those spots, in radii
    counts: dict[int, tuple[int, int]]  # the fewest and the most, by grade. Under 1 means none


# After the ICDR scale: grade 1 has microaneurysms only, and grade 3 many haemorrhages all round.
_KINDS = (
    _Kind(False, (0.0025, 0.004), (0.4, 1.1), 1, 0, {1: (1, 5), 2: (2, 15), 3: (15, 50)}),
    _Kind(False, (0.003, 0.008), (0.2, 0.7), 3, 0.9, {2: (1, 4), 3: (10, 35)}),
    _Kind(True, (0.002, 0.005), (0.4, 1.2), 8, 4, {2: (-2, 4), 3: (-2, 6)}),
    _Kind(True, (0.006, 0.012), (0.2, 0.5), 3, 0.7, {2: (-6, 2), 3: (-2, 4)}),
)
_GRADES_DRAWN = (1, 1, 2, 2, 2, 3)


def draw_lesions(images: Tensor, grades: Tensor, probability: float) -> tuple[Tensor, Tensor]:
    """Changes both in place. A grade rises to that of the lesions drawn, and never falls."""
    for row in (torch.rand(len(images)) < probability).nonzero().flatten().tolist():
        grade = _GRADES_DRAWN[int(torch.randint(len(_GRADES_DRAWN), ()))]
        _draw(images[row], grade)
        grades[row].clamp_(min=grade)
    return images, grades


def _draw(image: Tensor, grade: int) -> None:
    pixels = image[:, ::2, ::2].flatten(1)
    middle, few = pixels.median(dim=1).values, math.ceil(_EXTREME_SHARE * pixels.shape[1])
    # An eye's own colours, or the colour would say that a lesion was drawn.
    dark, bright = (
        pixels[:, pixels[1].topk(few, largest=largest).indices].mean(dim=1) - middle
        for largest in (False, True)
    )
    for kind in _KINDS:
        fewest, most = kind.counts.get(grade, (0, 0))
        if (count := int(torch.randint(fewest, most + 1, ()))) > 0:
            colour = bright if kind.bright else dark
            image += colour[:, None, None] * _lesions(kind, count, image)
    image.clamp_(0, 1)


def _lesions(kind: _Kind, count: int, image: Tensor) -> Tensor:
    """(side, side): each spot is a Gaussian, and so the product of a column and a row."""

    def uniform(low: float, high: float, *shape: int) -> Tensor:
        return image.new_empty(shape).uniform_(low, high)

    distance, angle = _REACH * uniform(0, 1, count, 1).sqrt(), uniform(0, math.tau, count, 1)
    radius = uniform(*kind.radius, count, 1) * uniform(0.8, 1.2, 2, count, kind.spots)
    centre = 0.5 + distance * torch.stack([angle.sin(), angle.cos()])
    centre = centre + kind.scatter * radius * torch.randn_like(radius)
    positions = (torch.arange(image.shape[-1], device=image.device) + 0.5) / image.shape[-1]
    offsets = (positions - centre[..., None]) / radius[..., None]
    down, across = (-offsets.square().clamp(max=30) / 2).exp()
    across = across * uniform(*kind.strength, count, 1, 1)
    return torch.einsum("lsy,lsx->yx", down, across).clamp(max=kind.strength[1])
