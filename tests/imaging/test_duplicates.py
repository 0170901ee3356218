import cv2
import numpy as np
import pytest

from bench.imaging.duplicates import find_copies, find_paper_matches
from bench.imaging.traits import traits
from tests.samples import photograph

EYES = [photograph(seed, 384) for seed in range(12)]
COPIES = {
    "resized": (lambda x: cv2.resize(x, (224, 224)), "none"),
    "squashed": (lambda x: cv2.resize(x, (640, 300)), "none"),
    "padded": (lambda x: np.pad(x, ((0, 0), (90, 40), (0, 0))), "none"),
    "darker": (lambda x: x // 2, "none"),
    "recompressed": (lambda x: cv2.imdecode(cv2.imencode(".jpg", x, [1, 60])[1], 1), "none"),
    "mirrored": (lambda x: cv2.flip(x, 1), "horizontal"),
    "upside down": (lambda x: cv2.flip(x, 0), "vertical"),
    "turned": (lambda x: cv2.flip(x, -1), "both"),
}


def measured(images, trait):
    return np.array([traits(image)[trait] for image in images])


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr("bench.imaging.duplicates._BLOCK", 5)


@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_is_found_across_cohorts_and_nothing_else_is(kind):
    change, flip = COPIES[kind]
    cohorts = measured(EYES, "fingerprint"), measured([change(EYES[7])], "fingerprint")
    assert [(x.first, x.second, x.flip) for x in find_copies(cohorts)] == [(7, 12, flip)]


def test_blank_frames_are_not_copies_of_each_other():
    blanks = [np.full((50, 50, 3), level, np.uint8) for level in (0, 0, 128, 128)]
    assert find_copies([measured(blanks, "fingerprint")]) == []


def test_the_papers_audit_matches_different_eyes_from_one_camera():
    matches = find_paper_matches([measured([*EYES, cv2.flip(EYES[3], 1)], "thumbnail")], 0.9)
    best = max(matches, key=lambda match: match.similarity)
    assert (best.first, best.second, best.flip) == (3, 12, "horizontal")
    assert best.similarity == pytest.approx(1, abs=1e-3)
    assert len(matches) > len(EYES)


def test_image_characteristics_are_measured_inside_the_field_of_view():
    image = cv2.circle(np.zeros((600, 600, 3), np.uint8), (300, 300), 240, (90, 90, 90), -1)
    found = traits(image)
    assert found["field_of_view"] == pytest.approx(np.pi * 0.4**2, abs=0.015)
    assert found["grey_mean"] == pytest.approx(90, abs=2)
    assert traits(cv2.GaussianBlur(image, (0, 0), 3))["sharpness"] < found["sharpness"] / 10
