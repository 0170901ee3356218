"""Where an eye's lesions lie, and the grade that follows from them."""

from dataclasses import dataclass

import numpy as np

# Lengths are in retina radii, from the retina's centre.
_RADII = {"MA": (0.022, 0.03), "HE": (0.04, 0.06), "EX": (0.022, 0.04), "SE": (0.05, 0.07)}
_PRERETINAL_RADII = (0.16, 0.22)
_SEVERE_HAEMORRHAGES = 12
# The fewest and most of each kind, for an eye at each stage of the disease.
_COUNTS: tuple[dict[str, tuple[int, int]], ...] = (
    {},
    {"MA": (3, 8)},
    {"MA": (3, 10), "HE": (1, 6), "EX": (1, 8), "SE": (0, 1)},
    {"MA": (6, 14), "HE": (11, 22), "EX": (4, 12), "SE": (1, 3)},
    {"MA": (6, 14), "HE": (4, 16), "EX": (2, 12), "SE": (0, 3)},
)


@dataclass(frozen=True)
class Lesion:
    kind: str
    x: float
    y: float
    radius: float


def scatter_lesions(stage: int, rng: np.random.Generator) -> list[Lesion]:
    sizes = [
        (kind, rng.uniform(*_RADII[kind]))
        for kind, (fewest, most) in _COUNTS[stage].items()
        for _ in range(rng.integers(fewest, most + 1))
    ]
    if stage == len(_COUNTS) - 1:
        sizes.append(("HE", rng.uniform(*_PRERETINAL_RADII)))
    # Within 0.65 of the centre, where every camera shows them.
    places = 0.65 * np.sqrt(rng.random(len(sizes))) * np.exp(2j * np.pi * rng.random(len(sizes)))
    return [Lesion(k, at.real, at.imag, r) for (k, r), at in zip(sizes, places, strict=True)]


def grade_of(lesions: list[Lesion]) -> int:
    """The ICDR scale, simplified."""
    haemorrhages = [lesion.radius for lesion in lesions if lesion.kind == "HE"]
    if max(haemorrhages, default=0) >= _PRERETINAL_RADII[0]:
        return 4
    if len(haemorrhages) >= _SEVERE_HAEMORRHAGES:
        return 3
    if any(lesion.kind != "MA" for lesion in lesions):
        return 2
    return 1 if lesions else 0
