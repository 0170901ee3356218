"""The training loop. It knows nothing of grades or masks: a task supplies those."""

import math
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.optim import Optimizer

from bench.config.recipe import Training
from bench.console import progress, say
from bench.errors import InputError
from bench.results.record import Epoch
from bench.training.checkpoint import Progress, copy_weights, restore_checkpoint, save_checkpoint
from bench.training.device import explaining_memory, fast_arithmetic
from bench.training.optimisation import OPTIMISERS, SCHEDULES

Rows = NDArray[Any]


class Task(Protocol):
    device: torch.device

    def batches(self, rng: np.random.Generator) -> Sequence[Rows]:
        """One epoch's batches, as rows that tell the task which examples to load."""

    def loss(self, model: nn.Module, rows: Rows) -> Tensor: ...

    def validate(self, model: nn.Module) -> dict[str, float | None]:
        """Scores on the validation data, by the names that `select_by` can choose."""


@explaining_memory()
def fit(model: nn.Module, task: Task, recipe: Training, seed: int, checkpoint: Path) -> Progress:
    """Train until the recipe says stop, going on from the checkpoint if there is one."""
    optimiser = OPTIMISERS.bind(recipe.optimiser)(model)
    schedule = SCHEDULES.bind(recipe.schedule)
    state = Progress()
    if checkpoint.exists():
        try:
            state = restore_checkpoint(checkpoint, model, optimiser)
            say(f"Resuming after epoch {len(state.curve)}")
        except InputError:
            say(f"{checkpoint} is damaged, so training starts again from the first epoch")

    while not _finished(state.curve, recipe):
        started = time.perf_counter()
        number = len(state.curve) + 1
        losses = [epoch.validation.get("loss") for epoch in state.curve]
        learning_rate = optimiser.defaults["lr"] * schedule((number - 1) / recipe.epochs, losses)
        for group in optimiser.param_groups:
            group["lr"] = learning_rate
        # Seeding each epoch afresh leaves no generator state for a checkpoint to carry.
        rng = np.random.default_rng([seed, number])
        torch.manual_seed(int(rng.integers(2**63)))
        loss = _train_epoch(model, task, optimiser, rng, f"Epoch {number}/{recipe.epochs}")
        epoch = Epoch(
            number=number,
            learning_rate=learning_rate,
            loss=loss,
            validation=task.validate(model),
            seconds=round(time.perf_counter() - started, 2),
        )
        if not all(math.isfinite(x) for x in (loss, *epoch.validation.values()) if x is not None):
            raise InputError(
                f"Epoch {number}: the loss is no longer finite; lower the learning rate"
            )
        state.curve.append(epoch)
        if best_epoch(state.curve, recipe.select_by) is epoch:
            state.best_weights = copy_weights(model)
        save_checkpoint(checkpoint, model, optimiser, state)
        say(_report(epoch, recipe))
    return state


def best_epoch(curve: Sequence[Epoch], select_by: str) -> Epoch:
    """The earliest epoch with the lowest validation loss, or the highest of any other score."""
    if select_by == "last":
        return curve[-1]

    def merit(epoch: Epoch) -> float:
        score = epoch.validation[select_by]
        if score is None:
            return -math.inf
        return -score if select_by == "loss" else score

    return max(curve, key=merit)


def _finished(curve: Sequence[Epoch], recipe: Training) -> bool:
    if len(curve) >= recipe.epochs:
        return True
    if not curve or recipe.patience is None:
        return False
    return len(curve) - best_epoch(curve, recipe.select_by).number >= recipe.patience


def _train_epoch(
    model: nn.Module, task: Task, optimiser: Optimizer, rng: np.random.Generator, title: str
) -> float:
    model.train()
    batches = task.batches(rng)
    total = torch.zeros((), device=task.device)
    for rows in progress(batches, title):
        with fast_arithmetic(task.device):
            loss = task.loss(model, rows)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        total += loss.detach()
    return total.item() / len(batches)


def _report(epoch: Epoch, recipe: Training) -> str:
    scores = ", ".join(f"{k} {v:.3f}" for k, v in epoch.validation.items() if v is not None)
    left = timedelta(seconds=round(epoch.seconds * (recipe.epochs - epoch.number)))
    return (
        f"Epoch {epoch.number}/{recipe.epochs}: loss {epoch.loss:.3f}; validation {scores}; "
        f"{epoch.seconds:.0f} s, at most {left} left"
    )
