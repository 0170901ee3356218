import pytest
import torch

from bench.imaging.drawn_lesions import draw_lesions

VESSEL = torch.tensor([-0.1, -0.3, -0.05])


@pytest.fixture
def eyes():
    """Grey, with a dark vessel along the top edge and a bright disc along the bottom one."""
    torch.manual_seed(0)
    images = torch.full((200, 3, 160, 160), 0.5)
    images[:, :, :8] += VESSEL[:, None, None]
    images[:, :, -8:] = 0.9
    return images


def test_a_healthy_eye_gets_a_grade_just_when_it_gets_lesions_and_more_for_a_higher_one(eyes):
    drawn, grades = draw_lesions(eyes.clone(), torch.zeros(200, dtype=int), 0.5)
    change = (drawn - eyes)[:, 1].flatten(1)
    assert ((change.abs().amax(1) > 0.02) == (grades > 0)).all()
    assert (grades > 0).float().mean() == pytest.approx(0.5, abs=0.1)
    mild, moderate, severe = (change[grades == x].clamp(max=0).sum(1).abs() for x in (1, 2, 3))
    assert 2 * mild.mean() < moderate.mean() < severe.mean() / 2
    assert change[grades == 1].max() <= 0, "grade 1 has no exudates"


def test_dark_lesions_have_the_colour_of_the_eyes_own_vessels(eyes):
    drawn, grades = draw_lesions(eyes.clone(), torch.zeros(200, dtype=int), 1)
    colour = (drawn - eyes)[grades == 1].sum((0, 2, 3))
    assert (colour / colour[1]).tolist() == pytest.approx((VESSEL / VESSEL[1]).tolist(), abs=0.01)


def test_a_grade_never_falls(eyes):
    before = torch.arange(200) % 5
    _, after = draw_lesions(eyes, before.clone(), 1)
    assert (after >= before).all()
    assert (after[before >= 3] == before[before >= 3]).all()
