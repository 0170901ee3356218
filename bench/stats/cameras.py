"""Telling cameras apart by the outline of their field of view."""

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from bench.stats.inputs import Ints

CAMERA_GROUPS = 8


def camera_groups(training_outlines: NDArray[np.uint8], outlines: NDArray[np.uint8]) -> Ints:
    """Cluster the training outlines, and give each of `outlines` its group. 0 is the largest."""
    training, points = (x.reshape(len(x), -1) / 255 for x in (training_outlines, outlines))
    groups = min(CAMERA_GROUPS, len(np.unique(training, axis=0)))
    clusters = KMeans(groups, n_init=10, random_state=0).fit(training)
    by_size = np.argsort(-np.bincount(clusters.labels_, minlength=groups), kind="stable")
    return np.asarray(np.argsort(by_size)[clusters.predict(points)], np.int64)
