"""Grading losses. A builder takes the training cohort's count of each grade."""

from typing import Literal

import torch
from torch import Tensor, nn

from bench.registry import Registry


def cross_entropy(
    counts: Tensor, *, class_weights: Literal["none", "inverse_frequency"] = "none"
) -> nn.Module:
    if class_weights == "none":
        return nn.CrossEntropyLoss()
    return nn.CrossEntropyLoss(torch.where(counts > 0, counts.sum() / (len(counts) * counts), 0))


LOSSES: Registry[nn.Module] = Registry("loss", {"cross_entropy": cross_entropy})
