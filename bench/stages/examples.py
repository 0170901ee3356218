"""A prepared cohort as a grader reads it: preprocessed pixels, and whole-image features."""

import numpy as np

from bench.config.recipe import Features, Steps
from bench.datasets.arrays import FFT_BANDS, load_view, preprocessed
from bench.datasets.prepared import ImageIndex
from bench.stages.lesion_features import load_lesions
from bench.training.grading import Examples


def load_examples(index: ImageIndex, preprocessing: Steps, features: Features) -> Examples:
    columns = [np.zeros((len(index.images), 0))]
    if features.lesions_from:
        columns.append(load_lesions(index, features.lesions_from, features.least_side))
    if features.fft_bands:
        columns.append(load_view(index, FFT_BANDS))
    images = load_view(index, preprocessed(preprocessing))
    return Examples(images, np.hstack(columns, dtype=np.float32))
