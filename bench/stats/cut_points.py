"""The four cut-points on a score that give the highest QWK."""

import numpy as np

from bench.icdr import GRADES
from bench.stats.agreement import confusion_matrix, qwk
from bench.stats.inputs import Floats, Ints


def apply_cut_points(score: Floats, cut_points: Floats) -> Ints:
    """With one set of cut-points, or with a row of them for each score."""
    return sum((score >= x for x in cut_points.T), np.zeros(score.shape, np.int64))


def fit_cut_points(truth: Ints, score: Floats) -> Floats:
    """The exact optimum, by Dinkelbach's method. A cut-point is infinite if it is never crossed.

    QWK is 1 - observed / by_chance, and both are sums over images. For a trial ratio r, moving
    an image up from grade k - 1 to k changes observed - r * by_chance by
    (2k - 1)(1 - r) - 2(truth - r * mean truth), so each cut-point is a least suffix sum. The
    ratio of that solution is the next trial, and the trials fall to the least ratio in a few steps.
    """
    levels, level = np.unique(score, return_inverse=True)
    candidates = np.concatenate([[-np.inf], (levels[:-1] + levels[1:]) / 2, [np.inf]])
    images_above = _suffix_sums(np.bincount(level))
    truth_above = _suffix_sums(np.bincount(level, truth))
    odd = 2 * np.arange(1, GRADES)[:, None] - 1

    # Giving every image one grade has a QWK of 0, and so a ratio of 1.
    best = np.where(np.arange(1, GRADES) <= round(truth.mean()), -np.inf, np.inf)
    least_ratio = 1.0
    while True:
        per_image = odd * (1 - least_ratio) + 2 * least_ratio * truth.mean()
        trial = np.sort(candidates[(per_image * images_above - 2 * truth_above).argmin(axis=1)])
        trial_ratio = 1 - float(qwk(confusion_matrix(truth, apply_cut_points(score, trial))))
        if not trial_ratio < least_ratio - 1e-12:
            return best
        best, least_ratio = trial, trial_ratio


def _suffix_sums(values: Ints) -> Ints:
    return np.append(values[::-1].cumsum()[::-1], 0)
