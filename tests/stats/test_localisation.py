import numpy as np
import pytest

from bench.stats.localisation import localisation


def test_heat_on_a_lesion_beats_both_baselines_and_an_empty_map_scores_by_chance():
    lesions, grids = np.zeros((4, 224, 224)), np.zeros((4, 2, 7, 7))
    lesions[:, 32:64, 160:192] = 1
    grids[:, 0, 1, 5] = 1
    found = localisation(grids, np.zeros_like(grids), lesions, np.arange(4))
    assert [x["pointing"].value for x in (found["grad_cam"], found["centre_blob"])] == [1, 0]
    assert found["grad_cam"]["pointing"].interval == pytest.approx((0.025 ** (1 / 4), 1))
    # A bilinear tent has three quarters of its mass within its own cell, along each axis.
    assert found["grad_cam"]["heat_on_lesions"].value == pytest.approx(0.75**2)

    within_reach = (32**2 + 4 * 32 * 15 + np.pi * 15**2) / 224**2
    for empty in (found["shuffled_weights"], found["branches"][1]):
        assert empty["heat_on_lesions"].value == pytest.approx(1 / 49)
        assert empty["pointing"].value == pytest.approx(within_reach, rel=0.03)
