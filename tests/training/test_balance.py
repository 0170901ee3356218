import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.training.balance import balanced_shares, draw_evenly


@pytest.mark.parametrize(("strength", "diseased"), [(1e-9, 0.1), (0.5, 0.25), (1, 0.5)])
def test_balance_weakens_what_the_camera_says_of_the_grade(strength, diseased):
    outlines = np.repeat([0, 255], 100).astype(np.uint8)[:, None]
    grades = np.repeat([0, 2, 0, 3], [90, 10, 10, 90])
    shares = balanced_shares(outlines, grades, strength)
    assert shares[90:100].sum() / shares[:100].sum() == pytest.approx(diseased)
    assert shares.sum() == pytest.approx(1)


@given(st.lists(st.integers(1, 30), min_size=1, max_size=40), st.integers(0, 99))
def test_each_row_is_drawn_as_often_as_its_share_says(weights, seed):
    shares = np.divide(weights, sum(weights))
    drawn = draw_evenly(shares, np.random.default_rng(seed))
    assert (abs(np.bincount(drawn, minlength=len(shares)) - len(shares) * shares) < 1).all()
