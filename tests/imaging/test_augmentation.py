import pytest
import torch
from torch.nn.functional import affine_grid, grid_sample

from bench.config.load import load_study
from bench.imaging.augmentation import AUGMENTATIONS, brightness, cut_bands, rotate, sharpness, zoom
from tests.workspaces import ROOT

STUDY = load_study(ROOT / "params.yaml")
VARIANTS = [*STUDY.variants.values(), *STUDY.segmenters.values()]
EXAMPLES = {step.name: step for variant in VARIANTS for step in variant.augmentation}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("name", AUGMENTATIONS.functions)
def test_every_augmentation_changes_its_share_of_a_batch(name):
    images = torch.rand(1000, 3, 8, 8)
    augmented = AUGMENTATIONS.bind(EXAMPLES[name])(images.clone())
    changed = (augmented != images).flatten(1).any(1).float().mean()
    assert changed == pytest.approx(EXAMPLES[name].settings["probability"], abs=0.06)
    assert 0 <= augmented.min() <= augmented.max() <= 1


def test_rotation_spans_its_degrees_both_ways():
    images = torch.zeros(300, 1, 65, 65)
    images[..., 31:34, 59:62] = 1
    turned = rotate(images, degrees=20, probability=1)[:, 0]
    offsets = torch.arange(65.0) - 32
    angles = torch.atan2(turned.sum(2) @ offsets, turned.sum(1) @ offsets).rad2deg()
    assert (angles.min(), angles.max()) == pytest.approx((-20, 20), abs=1)


def test_brightness_spans_its_factors():
    factors = 2 * brightness(torch.full((500, 3, 2, 2), 0.5), low=0.9, high=1.1, probability=1)
    assert (factors.min(), factors.max()) == pytest.approx((0.9, 1.1), abs=0.005)


def test_zoom_spans_its_factors():
    images = torch.zeros(300, 1, 64, 64)
    images[..., 16:48, 16:48] = 1
    factors = (zoom(images, low=0.9, high=1.1, probability=1).sum((1, 2, 3)) / 32**2).sqrt()
    assert (factors.min(), factors.max()) == pytest.approx((0.9, 1.1), abs=0.01)


@pytest.mark.parametrize("probability", [0, 1])
def test_turning_is_torchs_affine_resampling(probability):
    images = torch.rand(1, 7, 20, 30)
    state = torch.get_rng_state()
    torch.rand(1)  # whether to turn it
    angle = torch.empty(()).uniform_(-torch.pi, torch.pi) * probability
    matrix = torch.tensor([[[angle.cos(), -angle.sin(), 0], [angle.sin(), angle.cos(), 0]]])
    grid = affine_grid(matrix, images.shape, align_corners=False)
    torch.set_rng_state(state)
    turned = rotate(images.clone(), degrees=180, probability=probability)
    assert (turned - grid_sample(images, grid, align_corners=False)).abs().max() < 1e-4


def test_what_leaves_the_picture_is_filled_in_the_colours_and_empty_in_the_masks():
    turned = rotate(torch.ones(50, 4, 20, 20), degrees=1, zoom=(0.5, 0.6), fill=0.5, probability=1)
    cut = cut_bands(torch.ones(50, 4, 20, 20), most=0.2, fill=0.5, probability=1)
    for images in (turned, cut):
        assert (images[:, :, 0, 0] == torch.tensor([0.5, 0.5, 0.5, 0])).all()
        assert images[:, :, 10, 10].min() == pytest.approx(1)
    assert set((cut[:, 3, :10, 0] == 0).sum(1).tolist()) == {2, 3, 4}


def test_sharpness_scales_detail_and_leaves_even_areas():
    images = torch.full((1, 3, 9, 9), 0.4)
    images[..., 4, 4] = 0.56
    for factor, peak in ((0, 0.44), (2, 0.68)):
        found = sharpness(images.clone(), low=factor, high=factor, probability=1)
        assert found[0, 0, [4, 0], [4, 0]].tolist() == pytest.approx([peak, 0.4])
