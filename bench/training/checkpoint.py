"""Weights and resume state, as safetensors: loading them runs no code."""

import shutil
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.optim import Optimizer

from bench import layout
from bench.errors import InputError
from bench.files import atomic, code_digest, digest
from bench.results.record import Epoch

Weights = dict[str, Tensor]

_CURVE = TypeAdapter(list[Epoch])
_TRAINING_CODE = (
    *("training/*.py", "models/*.py", "stats/cameras.py", "stats/decisions.py"),
    *("imaging/augmentation.py", "imaging/drawn_lesions.py", "imaging/traits.py"),
)


@dataclass
class Progress:
    """What training has to show so far."""

    curve: list[Epoch] = field(default_factory=list)
    best_weights: Weights = field(default_factory=dict)


def copy_weights(model: nn.Module) -> Weights:
    return {name: tensor.to("cpu", copy=True) for name, tensor in model.state_dict().items()}


def save_weights(path: Path, weights: Weights, metadata: dict[str, str] | None = None) -> None:
    with atomic(path) as partial:
        partial.write_bytes(save({k: v.contiguous() for k, v in weights.items()}, metadata))


def load_weights(path: Path) -> Weights:
    try:
        return load_file(path)
    except SafetensorError as error:
        raise InputError(
            f"{path} is damaged; copy it again, or delete it and run `dvc repro`"
        ) from error


def load_into(model: nn.Module, path: Path) -> None:
    try:
        model.load_state_dict(load_weights(path))
    except RuntimeError as error:
        raise InputError(f"{path} does not fit the model that its record describes") from error


def checkpoint_path(run: str, *inputs: object) -> Path:
    """Outside the stage's outputs, which DVC deletes before it runs.

    The name keeps a run from resuming under other settings, data or code.
    """
    return layout.CHECKPOINTS / run / f"{digest(*inputs, code_digest(*_TRAINING_CODE))}.safetensors"


def discard_checkpoints(run: str) -> None:
    """For the stage after training. Until DVC has recorded the weights, it would delete them."""
    shutil.rmtree(layout.CHECKPOINTS / run, ignore_errors=True)


def save_checkpoint(path: Path, model: nn.Module, optimiser: Optimizer, progress: Progress) -> None:
    groups = {"model": model.state_dict(), "best": progress.best_weights}
    groups |= {str(index): state for index, state in optimiser.state_dict()["state"].items()}
    tensors = {
        f"{group}/{name}": tensor for group in groups for name, tensor in groups[group].items()
    }
    save_weights(path, tensors, {"curve": _CURVE.dump_json(progress.curve).decode()})


def restore_checkpoint(path: Path, model: nn.Module, optimiser: Optimizer) -> Progress:
    groups: dict[str, Weights] = defaultdict(dict)
    for key, tensor in load_weights(path).items():
        group, _, name = key.partition("/")
        groups[group][name] = tensor
    model.load_state_dict(groups.pop("model"))
    best_weights = groups.pop("best")

    parameters = [p for group in optimiser.param_groups for p in group["params"]]
    state = {
        int(index): {
            name: _laid_out_like(parameters[int(index)], tensor) for name, tensor in saved.items()
        }
        for index, saved in groups.items()
    }
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    with safe_open(path, "pt") as file:
        return Progress(_CURVE.validate_json(file.metadata()["curve"]), best_weights)


def _laid_out_like(parameter: Tensor, saved: Tensor) -> Tensor:
    # Fused optimisers walk a parameter and its moments through memory side by side, and
    # safetensors does not keep the channels-last layout.
    return parameter.detach().clone().copy_(saved) if saved.shape == parameter.shape else saved
