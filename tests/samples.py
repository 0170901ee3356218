"""Photographs and graded cohorts for tests."""

import numpy as np
from hypothesis import strategies as st
from scipy.special import softmax

from bench.datasets.synthetic.cameras import choose_camera
from bench.datasets.synthetic.retina import paint_retina
from bench.stats.inputs import Outputs, Reference


def photograph(seed, size=256):
    """A healthy eye, always from the same camera."""
    rng = np.random.default_rng(seed)
    retina, _ = paint_retina(size, True, [], rng)
    return choose_camera("away", False, rng).photograph(retina, rng)


def simulated_cohort(patients, rng, noise=0.8, bias=0.0):
    """Two eyes a patient, alike both in their grades and in the model's errors."""

    def per_patient():
        return np.repeat(rng.normal(size=patients), 2)

    severity = 0.95 * per_patient() + 0.3 * rng.normal(size=2 * patients)
    truth = np.digitize(severity, [0.1, 0.5, 1.2, 1.8])
    score = truth + bias + noise * (0.85 * per_patient() + 0.5 * rng.normal(size=2 * patients))
    probabilities = softmax(-((score[:, None] - np.arange(5)) ** 2), axis=1)
    reference = Reference(truth, np.repeat(np.arange(patients), 2), patients_known=True)
    return Outputs.complete(probabilities=probabilities), reference


@st.composite
def graded(draw, max_size=30):
    """Truth and predictions, often tiny, of one class, or with grades absent."""
    size = draw(st.integers(1, max_size))

    def grades():
        present = draw(st.lists(st.integers(0, 4), min_size=1, max_size=5))
        return np.array(draw(st.lists(st.sampled_from(present), min_size=size, max_size=size)))

    return grades(), grades()


@st.composite
def scored(draw, max_size=30):
    """Truth, and a score with many ties."""
    truth, _ = draw(graded(max_size))
    steps = draw(st.lists(st.integers(0, 7), min_size=len(truth), max_size=len(truth)))
    return truth, np.array(steps) / 7
