import cv2
import numpy as np
import pytest

from bench.config.load import load_study
from bench.config.recipe import Step
from bench.imaging.field_of_view import field_of_view
from bench.imaging.preprocessing import PREPROCESSING, normalise_contrast, preprocessor
from tests.samples import photograph
from tests.workspaces import ROOT

STUDY = load_study(ROOT / "params.yaml")
IMAGE = photograph(0, 400)
EXAMPLE_SETTINGS = {
    step.name: step.settings
    for variant in STUDY.variants
    for probe in (None, *STUDY.variants[variant].probes)
    for step in STUDY.preprocessing_of(variant, probe)
} | {step.name: step.settings for x in STUDY.segmenters.values() for step in x.preprocessing}


def published(variant, probe=None, image=IMAGE):
    return preprocessor(STUDY.preprocessing_of(variant, probe))(image)


@pytest.mark.parametrize("name", PREPROCESSING.functions)
def test_every_step_returns_a_new_rgb_image(name):
    image = IMAGE + 3  # so that its border is not yet black
    result = PREPROCESSING.bind(Step.model_validate({name: EXAMPLE_SETTINGS.get(name)}))(image)
    assert (result.dtype, result.shape[2]) == (np.uint8, 3)
    assert not np.array_equal(result, IMAGE + 3)
    assert (image == IMAGE + 3).all(), "other views are made from the same decoded image"


def test_paper_b0_is_section_3_3_in_bgr():
    bgr = IMAGE[..., ::-1].copy()
    lightness, a, b = cv2.split(cv2.cvtColor(bgr, cv2.COLOR_BGR2LAB))
    lightness = cv2.createCLAHE(clipLimit=2.0, tileGridSize=(8, 8)).apply(lightness)
    enhanced = cv2.cvtColor(cv2.merge([lightness, a, b]), cv2.COLOR_LAB2BGR)

    def blurred(image):
        return cv2.GaussianBlur(cv2.medianBlur(image, 3), (0, 0), 1.0)

    expected = cv2.resize(blurred(enhanced), (224, 224))
    assert (published("paper-b0") == expected).all()
    assert (published("paper-b0", "red-blue-swapped") == expected[..., ::-1]).all()
    assert (published("paper-b0", "no-clahe") == cv2.resize(blurred(bgr), (224, 224))).all()
    assert (published("paper-b0", "no-clahe-no-blur") == cv2.resize(bgr, (224, 224))).all()


def test_the_second_papers_steps_come_in_the_order_of_its_note():
    image = cv2.resize(IMAGE[50:-50], (224, 224), interpolation=cv2.INTER_AREA)
    image[..., 1] = cv2.createCLAHE(2.0, (8, 8)).apply(image[..., 1].copy())
    smooth = cv2.GaussianBlur(image, (5, 5), 1.0)
    sharp = smooth + 1.5 * (smooth.astype(float) - cv2.GaussianBlur(smooth, (5, 5), 1.0))
    found = published("hybrid", image=IMAGE[50:-50])
    assert np.abs(found - sharp.clip(0, 255))[50:-50, 50:-50].max() <= 0.5
    assert found[5, 55].any(), "a cropped frame keeps all its retina"
    assert not published("hybrid", image=IMAGE + 9)[:20, :20].any()


def test_the_frame_probe_and_its_control_hide_the_same_area():
    def retina_left(probe):
        return np.count_nonzero(preprocessor(STUDY.probes[probe].before)(IMAGE).any(axis=2))

    assert retina_left("cropped-frame") == retina_left("sides-blacked-out")
    assert retina_left("cropped-frame") < 0.9 * np.count_nonzero(IMAGE.any(axis=2))


def test_outline_only_sees_nothing_of_the_retina():
    other_eye = published("outline-only", image=photograph(1, 400) // 2)
    assert np.abs(published("outline-only") - other_eye.astype(int)).mean() < 1


@pytest.mark.parametrize("border", [(0, 0, 0), (12, 14, 40), (255, 255, 255)])
def test_the_field_of_view_is_found_on_any_border(border):
    image = np.where(IMAGE.any(axis=2, keepdims=True), IMAGE, border).astype(np.uint8)
    assert (field_of_view(image) > 0).mean() == pytest.approx(np.pi / 4 * 0.97**2, abs=0.02)


@pytest.mark.parametrize("image", [IMAGE[120:280, 120:280], 0 * IMAGE, IMAGE[200:201, 200:201]])
def test_without_a_border_the_field_of_view_is_the_frame(image):
    assert field_of_view(image).all()


def test_subtracting_the_background_hides_exposure_and_uneven_light():
    subtract = preprocessor(STUDY.segmenters["joint-unet"].preprocessing)
    plain = subtract(IMAGE).astype(int)
    assert plain[0, 0].tolist() == [128] * 3
    for light in (0.5, np.linspace(0.8, 1, 400)[:, None]):
        changed = subtract((IMAGE * light).astype(np.uint8))
        assert np.abs(changed - plain).mean() < 0.3 * np.abs(plain - 128).mean()


def test_normalising_the_contrast_undoes_haze():
    detail = np.zeros((60, 60, 3))
    detail[10:50, 10:50] = np.random.default_rng(0).normal(size=(40, 40, 3))
    for sd in (6, 30):
        image = np.rint(128 + sd * detail).clip(0, 255).astype(np.uint8)
        found = normalise_contrast(image, spread=9) - 128.0
        assert np.median(np.abs(found[10:50, 10:50, 1])) == pytest.approx(9, abs=1)
        assert not found[:10].any()


@pytest.mark.parametrize("image", [0 * IMAGE, 0 * IMAGE + 90, IMAGE[200:201, 200:201]])
def test_robust_makes_grey_of_a_blank_photograph(image):
    assert np.abs(published("robust", image=image) - 128.0).mean() < 3
