"""Optimisers, and schedules that scale their learning rate epoch by epoch."""

import math
from collections.abc import Iterable

import torch
from pydantic import NonNegativeFloat, PositiveFloat
from torch.nn import Parameter
from torch.optim import Optimizer

from bench.registry import Registry


def adam(parameters: Iterable[Parameter], *, learning_rate: PositiveFloat) -> Optimizer:
    return torch.optim.Adam(parameters, learning_rate, fused=True)


def adamw(
    parameters: Iterable[Parameter], *, learning_rate: PositiveFloat, weight_decay: NonNegativeFloat
) -> Optimizer:
    return torch.optim.AdamW(parameters, learning_rate, weight_decay=weight_decay, fused=True)


def constant(share_done: float) -> float:
    return 1.0


def cosine(share_done: float) -> float:
    return (1 + math.cos(math.pi * share_done)) / 2


OPTIMISERS: Registry[Optimizer] = Registry("optimiser", {"adam": adam, "adamw": adamw})
SCHEDULES: Registry[float] = Registry("schedule", {"constant": constant, "cosine": cosine})
