import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from bench.stats.proportions import share
from bench.stats.screening import screening


def interval(hit, unit):
    return share(hit, np.ones(len(hit), bool), unit, "").interval


@given(st.lists(st.booleans(), min_size=1, max_size=60))
def test_independent_images_get_the_exact_interval(hits):
    expected = proportion_confint(sum(hits), len(hits), method="beta")
    assert interval(np.array(hits), np.arange(len(hits))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("counts", "published"),
    [
        (
            (127, 10, 215, 14),
            [92.7, 87.0, 96.4, 93.9, 90.0, 96.6, 90.1, 83.9, 94.5, 95.6, 92.0, 97.8],
        ),
        (
            (160, 297, 1243, 44),
            [35.0, 30.6, 39.6, 96.6, 95.4, 97.5, 78.4, 72.1, 83.9, 80.7, 78.7, 82.7],
        ),
    ],
)
def test_the_papers_table_5(counts, published):
    is_case = np.repeat([True, True, False, False], counts)
    called = np.repeat([True, False, False, True], counts)
    found = screening(is_case, called, None, np.arange(sum(counts)))
    figures = (found.sensitivity, found.specificity, found.ppv, found.npv)
    assert [round(100 * x, 1) for f in figures for x in (f.value, *f.interval)] == published
    assert tuple(vars(found.counts).values()) == counts


@pytest.mark.parametrize("hits", [0, 30, 100])
def test_two_identical_eyes_count_as_one(hits):
    hit = np.arange(100) < hits
    twice = interval(np.repeat(hit, 2), np.repeat(np.arange(100), 2))
    assert twice == pytest.approx(interval(hit, np.arange(100)), abs=0.003)
