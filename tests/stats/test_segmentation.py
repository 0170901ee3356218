"""Segmentation figures against their definitions, computed plainly from the pixels."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from scipy.special import expit
from sklearn.metrics import auc, average_precision_score

from bench.lesions import THRESHOLDS
from bench.stats.pixel_counts import PixelCounts, count_pixels
from bench.stats.segmentation import Segmented, best_threshold, lesion_metrics, mean_differences

CORNERS_JOIN = np.ones((3, 3))


def eyes(seed, skill=4.0, shape=(300, 270)):
    """Three images: logits and truth. The last has no lesion."""
    rng = np.random.default_rng(seed)
    blobs, noise = (ndimage.gaussian_filter(rng.normal(size=(3, *shape)), (0, 2, 2)) for _ in "ab")
    truth = blobs > 0.4
    truth[0, 100:140, 120:135], truth[1, :128, :128], truth[2] = True, False, False
    return (skill * truth + 12 * noise - 4).astype(np.float32), truth


def counted(logits, truth):
    return PixelCounts.stack([count_pixels(*image) for image in zip(logits, truth, strict=True)])


def metrics(logits, truth, threshold=0.5):
    run = Segmented({"MA": counted(logits, truth)}, {"MA": threshold})
    return lesion_metrics(run, np.arange(len(truth)))["MA"]


def dice(found, truth):
    return 2 * (found & truth).sum() / (found.sum() + truth.sum())


def regions_touching(mask, other):
    numbers, count = ndimage.label(mask, CORNERS_JOIN)
    return len(set(numbers[other]) - {0}), count


@settings(max_examples=6)
@given(st.integers(0, 1000), st.sampled_from(THRESHOLDS))
def test_figures_at_a_threshold_follow_their_definitions(seed, threshold):
    logits, truth = eyes(seed, skill=6)
    found = expit(logits.astype(float)) > threshold
    boxes = [
        np.s_[i, y : y + 128, x : x + 128] for i in range(3) for y in (0, 128) for x in (0, 128)
    ]
    marked = [box for box in boxes if truth[box].any()]
    hit, lesions = np.sum([regions_touching(*x) for x in zip(truth, found, strict=True)], axis=0)
    true, regions = np.sum([regions_touching(*x) for x in zip(found, truth, strict=True)], axis=0)
    expected = {
        "patch_dice": np.mean([dice(found[box], truth[box]) for box in marked]),
        "image_dice": np.mean([dice(f, t) for f, t in zip(found, truth, strict=True) if t.any()]),
        "false_patch_share": np.mean([found[box].any() for box in boxes if box not in marked]),
        "precision": truth[found].mean(),
        "recall": found[truth].mean(),
        "iou": (found & truth).sum() / (found | truth).sum(),
        "lesion_sensitivity": hit / lesions,
        "false_regions_per_image": (regions - true) / 3,
    }
    ours = metrics(logits, truth, threshold)
    assert {name: ours[name].value for name in expected} == pytest.approx(expected)
    assert (ours["lesion_patches"], ours["lesions"]) == (len(marked), lesions)


@pytest.mark.parametrize("sharpness", [1, 4])
def test_both_forms_of_aupr_match_scikit_learn(sharpness):
    logits, truth = eyes(0)
    logits *= sharpness
    ours = metrics(logits, truth)
    exact = average_precision_score(truth.ravel(), logits.ravel())
    assert ours["aupr"].value == pytest.approx(exact, abs=0.005)

    found = [expit(logits.astype(float)) > threshold for threshold in np.linspace(0, 1, 11)]
    precision = [truth[x].mean() if x.any() else 1 for x in found]
    assert ours["aupr_11"].value == pytest.approx(auc([x[truth].mean() for x in found], precision))


def test_an_interval_spans_the_images_and_one_patient_gives_none():
    logits, truth = eyes(1)
    each = [dice(logits[i] > 0, truth[i]) for i in (0, 1)]
    assert metrics(logits, truth)["image_dice"].interval == pytest.approx((min(each), max(each)))
    run = Segmented({"MA": counted(logits, truth)}, {"MA": 0.5})
    assert lesion_metrics(run, np.zeros(3, int))["MA"]["image_dice"].interval is None


def test_a_lesion_that_no_image_shows_is_undefined_with_a_reason():
    logits, truth = eyes(2)
    ours = metrics(logits, truth & False)
    for name in ("image_dice", "aupr", "aupr_11", "iou", "recall"):
        assert (ours[name].value, ours[name].reason) == (None, "no image shows this lesion")
    assert ours["false_regions_per_image"].value > 0


def test_the_threshold_is_the_best_of_those_offered():
    logits, truth = eyes(3)
    offered = (0.1, 0.3, 0.9)
    scores = {x: metrics(logits, truth, x)["image_dice"].value for x in offered}
    assert best_threshold(counted(logits, truth), offered, "image_dice") == max(
        scores, key=scores.get
    )


def test_differences_are_paired_by_image():
    good, poor = (Segmented({"MA": counted(*eyes(4, x))}, {"MA": 0.5}) for x in (6, 3))
    assert mean_differences(good, poor, np.arange(3))["aupr"].interval[0] > 0
    with_itself = mean_differences(good, good, np.arange(3))["aupr"]
    assert (with_itself.value, with_itself.interval) == (0, None)
