"""Preprocessing steps. Each takes an RGB image and returns a new one."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, PositiveInt

from bench.config.recipe import Step, Steps
from bench.imaging.decode import Photograph, Pixels
from bench.imaging.disc import Disc
from bench.imaging.field_of_view import field_of_view
from bench.registry import Registry

EdgeShare = Annotated[float, Field(gt=0, lt=0.5)]
KernelSize = Literal[3, 5, 7, 9]

_INTERPOLATIONS = {"area": cv2.INTER_AREA, "bilinear": cv2.INTER_LINEAR}
_GREY = 128


def resize(
    image: Pixels, *, size: PositiveInt, interpolation: Literal["area", "bilinear"] = "area"
) -> MatLike:
    """Squash the frame to a square."""
    return cv2.resize(image, (size, size), interpolation=_INTERPOLATIONS[interpolation])


def fit_disc(image: Pixels, *, size: PositiveInt) -> MatLike:
    """Make the retina a circle that just fills a square, with black for what the frame cut off."""
    disc = Disc.of(image).cut(image)
    for across, down in ((size, len(disc)), (size, size)):
        # An axis at a time, since a squashed file may shrink along one and grow along the other.
        shrinks = across * down < disc.shape[0] * disc.shape[1]
        interpolation = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
        disc = np.asarray(cv2.resize(disc, (across, down), interpolation=interpolation), np.uint8)
    offsets = np.arange(size) - (size - 1) / 2
    disc[np.hypot(offsets, offsets[:, None]) > size / 2] = 0  # such as a camera's notch
    return disc


def clahe(image: Pixels, *, clip_limit: PositiveFloat, tiles: PositiveInt) -> MatLike:
    """Equalise the L channel of LAB, tile by tile."""
    lab = cv2.cvtColor(image, cv2.COLOR_RGB2LAB)
    lightness = cv2.createCLAHE(clip_limit, (tiles, tiles)).apply(cv2.extractChannel(lab, 0))
    return cv2.cvtColor(cv2.insertChannel(lightness, lab, 0), cv2.COLOR_LAB2RGB)


def green_clahe(image: Pixels, *, clip_limit: PositiveFloat, tiles: PositiveInt) -> MatLike:
    green = cv2.createCLAHE(clip_limit, (tiles, tiles)).apply(cv2.extractChannel(image, 1))
    return cv2.insertChannel(green, image.copy(), 1)


def circular_mask(image: Pixels) -> MatLike:
    """Black out all but the retina's disc, less the halo at its rim."""
    disc = cv2.erode(field_of_view(image), np.ones((3, 3), np.uint8))
    return cv2.copyTo(image, (cv2.resize(disc, image.shape[1::-1]) > 127).view(np.uint8))


def median_blur(image: Pixels, *, size: KernelSize) -> MatLike:
    return cv2.medianBlur(image, size)


def gaussian_blur(
    image: Pixels, *, sigma: PositiveFloat, size: KernelSize | None = None
) -> MatLike:
    return cv2.GaussianBlur(image, (size or 0, size or 0), sigma)


def unsharp_mask(
    image: Pixels, *, sigma: PositiveFloat, size: KernelSize, weight: PositiveFloat
) -> MatLike:
    """Add `weight` times the detail that a blur removes."""
    blurred = gaussian_blur(image, sigma=sigma, size=size)
    return cv2.addWeighted(image, 1 + weight, blurred, -weight, 0)


def subtract_background(
    image: Pixels,
    *,
    radius: Annotated[float, Field(gt=0, lt=1)],
    gain: PositiveFloat,
    rim: Annotated[float, Field(ge=0, lt=0.5)] = 0,
) -> MatLike:
    """Keep each pixel's departure from the retina around it, about mid-grey.

    `radius` and `rim` are shares of the image's width. The departure is relative to the retina's
    mean brightness, so that exposure does not matter. Its rim, and all outside it, are grey.
    """
    mask = field_of_view(image)
    inside = cv2.erode(mask, np.ones((3, 3), np.uint8))[..., None] / np.float32(255)
    small = cv2.resize(image, mask.shape, interpolation=cv2.INTER_AREA) * inside
    height, width = image.shape[:2]
    sigma = radius * len(mask)

    def blurred(values: MatLike) -> MatLike:
        return cv2.GaussianBlur(values, (0, 0), sigma, sigmaY=sigma * width / height)

    background = blurred(small) / np.maximum(blurred(inside), 1e-6)[..., None]
    scale = gain * 100 / max(small.sum() / (3 * inside.sum()), 1)
    enlarged = cv2.resize(background, (width, height))
    detail = cv2.addWeighted(image, scale, enlarged, -scale, _GREY, dtype=cv2.CV_8U)
    if rim:
        distance = cv2.distanceTransform(np.pad(mask, 1), cv2.DIST_L2, 5)[1:-1, 1:-1]
        mask = (distance > rim * len(mask)) * np.uint8(255)
    detail[cv2.resize(mask, (width, height)) < 128] = _GREY
    return detail


def normalise_contrast(image: Pixels, *, spread: PositiveFloat) -> MatLike:
    """After subtract_background: scale until green's median distance from grey is `spread`."""
    distances = cv2.absdiff(image, (_GREY,) * 3)  # type: ignore[call-overload]
    green = np.sort(distances[..., 1][distances.any(axis=2)])
    # The middle half's mean, since the median of small whole numbers moves in jumps.
    middle = green[len(green) // 4 : len(green) - len(green) // 4]
    scale = spread / max(middle.mean(), 1) if len(middle) else 1
    return cv2.addWeighted(image, scale, image, 0, _GREY * (1 - scale))


def swap_red_blue(image: Pixels) -> MatLike:
    return cv2.cvtColor(image, cv2.COLOR_RGB2BGR)


def crop_top_and_bottom(image: Pixels, *, share: EdgeShare) -> MatLike:
    rows = int(share * len(image))
    return image[rows : len(image) - rows]


def black_out_sides(image: Pixels, *, share: EdgeShare) -> MatLike:
    width = image.shape[1]
    columns = int(share * width)
    kept = image[:, columns : width - columns]
    return cv2.copyMakeBorder(kept, 0, 0, columns, columns, cv2.BORDER_CONSTANT, value=(0, 0, 0))


def outline(image: Pixels) -> MatLike:
    """Keep only the shape of the field of view, white on black."""
    return cv2.cvtColor(field_of_view(image), cv2.COLOR_GRAY2RGB)


PREPROCESSING: Registry[MatLike] = Registry(
    "preprocessing step",
    {
        "black_out_sides": black_out_sides,
        "circular_mask": circular_mask,
        "clahe": clahe,
        "crop_top_and_bottom": crop_top_and_bottom,
        "fit_disc": fit_disc,
        "gaussian_blur": gaussian_blur,
        "green_clahe": green_clahe,
        "median_blur": median_blur,
        "normalise_contrast": normalise_contrast,
        "outline": outline,
        "resize": resize,
        "subtract_background": subtract_background,
        "swap_red_blue": swap_red_blue,
        "unsharp_mask": unsharp_mask,
    },
)


def preprocessor(steps: Steps) -> Callable[[Pixels], Pixels]:
    functions = [PREPROCESSING.bind(step) for step in steps]

    def preprocess(image: Pixels) -> Pixels:
        for function in functions:
            image = np.asarray(function(image), np.uint8)
        return image

    return preprocess


def photograph_preprocessor(steps: Steps) -> Callable[[Photograph], Pixels]:
    """Steps that start by averaging the image down never see its finest detail, so skip that."""
    preprocess = preprocessor(steps)
    match steps:
        case [Step(name="resize", settings={"size": int(size)} as settings), *_]:
            if settings.get("interpolation", "area") == "area":
                return lambda photograph: preprocess(photograph.reduced(size))
        case [Step(name="fit_disc", settings={"size": int(size)}), *_]:
            # Twice, since the retina may span only half of the frame.
            return lambda photograph: preprocess(photograph.reduced(2 * size))
    return lambda photograph: preprocess(photograph.whole())


def over_frames(
    steps: Steps, grids: NDArray[np.float64], photographs: Sequence[Path]
) -> NDArray[np.float64] | None:
    """Grids (photographs, any, side, side) over the steps' results, as grids over whole frames.

    None if the steps crop the photographs in a way that is not put back.
    """
    names = [step.name for step in steps]
    if "crop_top_and_bottom" in names:
        return None
    if "fit_disc" not in names:
        return grids
    discs = (Disc.of(Photograph(path).reduced()) for path in photographs)
    return np.array([[*map(disc.put_back, own)] for disc, own in zip(discs, grids, strict=True)])


def output_size(steps: Steps) -> int | None:
    """The side of the square that the steps make of any photograph, if there is one."""
    preprocess = preprocessor(steps)
    frames = [(300, 400, 3), (500, 450, 3)]
    sides = {side for frame in frames for side in preprocess(np.zeros(frame, np.uint8)).shape[:2]}
    return sides.pop() if len(sides) == 1 else None
