"""A prepared cohort as a grader reads it: preprocessed pixels, and whole-image features."""

import numpy as np

from bench import layout
from bench.config.recipe import Features, Steps
from bench.datasets.arrays import FFT_BANDS, SOURCE_SIZE, load_view, preprocessed
from bench.datasets.prepared import ImageIndex
from bench.results.segmentations import features_path, read_features
from bench.training.grading import Examples


def load_examples(index: ImageIndex, preprocessing: Steps, features: Features) -> Examples:
    columns = [np.zeros((len(index.images), 0))]
    if features.lesions_from:
        path = features_path(layout.SEGMENTATIONS / features.lesions_from, index.cohort)
        too_small = load_view(index, SOURCE_SIZE).min(axis=1, keepdims=True) < features.least_side
        columns.append(np.where(too_small, np.nan, read_features(path, index.ids)))
    if features.fft_bands:
        columns.append(load_view(index, FFT_BANDS))
    images = load_view(index, preprocessed(preprocessing))
    return Examples(images, np.hstack(columns, dtype=np.float32))
