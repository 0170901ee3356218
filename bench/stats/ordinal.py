"""An ordinal model in which more evidence can only raise the grade."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from bench.icdr import GRADES
from bench.stats.inputs import Floats, Ints

_RIDGE = 1.0  # on the weights of standardised evidence
_OFFSETS_RIDGE = 1e-3  # keeps the offset of an absent grade finite


def fit_monotone(evidence: Floats, grades: Ints) -> tuple[Floats, Floats]:
    """Weights from 0 up, and offsets: grade k's logit is k * (evidence @ weights) + offsets[k].

    Every grade counts equally, so that the cohort's own case mix is not learnt.
    """
    mean, sd = evidence.mean(axis=0), evidence.std(axis=0)
    sd = np.where(sd > 1e-9, sd, np.inf)
    values, columns = (evidence - mean) / sd, len(mean)
    levels, truth = np.arange(GRADES), np.eye(GRADES)[grades]
    share = 1 / np.bincount(grades)[grades][:, None]
    share /= share.mean()
    ridge = np.repeat([_RIDGE, _OFFSETS_RIDGE], [columns, GRADES])

    def loss_and_gradient(terms: Floats) -> tuple[float, Floats]:
        logs = log_softmax(np.outer(values @ terms[:columns], levels) + terms[columns:], axis=1)
        errors = share * (np.exp(logs) - truth)
        gradient = np.concatenate([values.T @ errors @ levels, errors.sum(axis=0)])
        return ridge @ terms**2 - (share * truth * logs).sum(), gradient + 2 * ridge * terms

    bounds = [(0, None)] * columns + [(None, None)] * GRADES
    terms = minimize(loss_and_gradient, np.zeros(len(ridge)), jac=True, bounds=bounds).x
    weights = terms[:columns] / sd
    return weights, terms[columns:] - levels * (mean @ weights)
