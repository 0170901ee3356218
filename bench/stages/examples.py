"""A prepared cohort as a grader reads it: preprocessed pixels, and whole-image features."""

from itertools import compress

import numpy as np

from bench import layout
from bench.config.recipe import Features, Steps
from bench.datasets.arrays import FFT_BANDS, SOURCE_SIZE, load_view, preprocessed
from bench.datasets.prepared import ImageIndex
from bench.results.segmentations import features_path, read_features
from bench.stats.inputs import Floats
from bench.training.grading import Examples


def load_examples(index: ImageIndex, preprocessing: Steps, features: Features) -> Examples:
    columns = [np.zeros((len(index.images), 0))]
    if features.lesions_from:
        columns.append(_lesions(index, features.lesions_from, features.least_side))
    if features.fft_bands:
        columns.append(load_view(index, FFT_BANDS))
    images = load_view(index, preprocessed(preprocessing))
    return Examples(images, np.hstack(columns, dtype=np.float32))


def _lesions(index: ImageIndex, segmenter: str, least_side: int) -> Floats:
    """NaN for a photograph that is too small."""
    large = load_view(index, SOURCE_SIZE).min(axis=1) >= least_side
    path = features_path(layout.SEGMENTATIONS / segmenter, index.cohort)
    found = read_features(path, [*compress(index.ids, large)])
    lesions = np.full((len(large), found.shape[1]), np.nan)
    lesions[large] = found
    return lesions
