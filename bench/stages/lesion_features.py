"""What a segmenter's run measured in a cohort, for the graders that read it."""

from itertools import compress

import numpy as np

from bench import layout
from bench.datasets.arrays import SOURCE_SIZE, load_view
from bench.datasets.prepared import ImageIndex
from bench.results.segmentations import features_path, large_enough, read_features
from bench.stats.inputs import Floats


def load_lesions(index: ImageIndex, segmenter: str, least_side: int) -> Floats:
    """NaN for a photograph that is too small."""
    large = [large_enough(size, least_side) for size in load_view(index, SOURCE_SIZE).tolist()]
    path = features_path(layout.SEGMENTATIONS / segmenter, index.cohort)
    found = read_features(path, [*compress(index.ids, large)])
    lesions = np.full((len(large), found.shape[1]), np.nan)
    lesions[large] = found
    return lesions
