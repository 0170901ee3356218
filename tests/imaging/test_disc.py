import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from bench.config.recipe import Step
from bench.imaging.disc import Disc
from bench.imaging.preprocessing import fit_disc, over_frames

SIDE = 400
MARK = 0.25, -0.2  # across and down from the centre, in diameters


def retina(width, height, shift=0.0):
    """An ellipse of those shares of the frame, with one dark mark."""
    y, x = (np.indices((SIDE, SIDE)) + 0.5) / SIDE - 0.5
    x, y = (x - shift) / width, y / height
    lit = (np.hypot(x, y) <= 0.5) & (np.hypot(x - MARK[0], y - MARK[1]) > 0.03)
    return (lit[..., None] * [180, 90, 40]).astype(np.uint8)


@given(st.floats(0.6, 0.9), st.floats(0.6, 1.4), st.floats(-0.04, 0.04))
def test_the_whole_disc_is_found_when_squashed_cropped_or_off_centre(width, height, shift):
    found = Disc.of(retina(width, height, shift))
    expected = 0.5 + shift - width / 2, 0.5 - height / 2, width, height
    assert tuple(vars(found).values()) == pytest.approx(expected, abs=0.025)


def test_bands_of_black_inside_the_frame_are_not_taken_for_the_rim():
    image = retina(0.9, 0.9)
    image[:70], image[-50:] = 0, 0
    assert Disc.of(image).height == pytest.approx(0.9, abs=0.02)


@pytest.mark.parametrize("shape", [(0.7, 0.7), (0.65, 1.0), (0.95, 1.3), (1.1, 1.25)])
def test_a_mark_lands_in_one_place_whatever_the_frame_and_its_heat_goes_back(shape, tmp_path):
    image = retina(*shape)
    dark = fit_disc(image, size=100)[..., 0] < 90
    dark[:20], dark[80:], dark[:, :20], dark[:, 82:] = [False] * 4
    assert np.argwhere(dark).mean(axis=0) + 0.5 == pytest.approx([30, 75], abs=1.5)

    Image.fromarray(image).save(path := tmp_path / "eye.png")
    grid = cv2.resize(dark.astype(float), (20, 20), interpolation=cv2.INTER_AREA)
    steps = (Step.model_validate({"fit_disc": {"size": 100}}),)
    heat = over_frames(steps, grid[None, None], [path])[0, 0]
    centre = (np.indices(heat.shape) + 0.5).reshape(2, -1) @ heat.ravel() / heat.sum() / len(heat)
    assert centre[::-1] == pytest.approx(0.5 + np.multiply(MARK, shape), abs=0.015)


def test_without_a_rim_the_disc_is_the_frame():
    assert Disc.of(retina(3, 3)) == Disc(0, 0, 1, 1)
