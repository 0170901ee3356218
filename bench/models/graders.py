"""Graders: images (batch, 3, size, size) from 0 to 1, and features, in; five logits out."""

import pkgutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import timm
import torch
from pydantic import Field, JsonValue, PositiveInt
from timm.data.config import resolve_model_data_config
from torch import Tensor, nn

from bench.errors import InputError
from bench.icdr import GRADES
from bench.models.parts import (
    Branch,
    FittedStandardise,
    SmallBackbone,
    Standardise,
    dense_head,
    feature_embedding,
)
from bench.models.pretrained import loading
from bench.registry import Registry

DropRate = Annotated[float, Field(ge=0, lt=1)]
Widths = tuple[PositiveInt, ...]
Normalisation = bool | Literal["training"]


@dataclass(frozen=True)
class Blueprint:
    """What a builder is told, beside its settings."""

    size: int
    features: int = 0
    fetch_weights: bool = False  # a trained run is rebuilt without its pretrained weights


class BackboneGrader(nn.Module):
    """Each branch's pooled maps and the embedded features, side by side, under one head."""

    def __init__(
        self,
        blueprint: Blueprint,
        branches: Sequence[Branch],
        head: Widths,
        dropout: float,
        ordinal: bool = False,
    ) -> None:
        super().__init__()
        self.branches = nn.ModuleList(branches)
        blank = torch.zeros(1, 3, blueprint.size, blueprint.size)
        with _taking(blueprint.size):
            width = sum(x.pool(x.eval()(blank)).shape[1] for x in branches)
        self.embed, embedded = feature_embedding(blueprint.features)
        self.head = dense_head(width + embedded, head, dropout, ordinal)

    def forward(self, images: Tensor, features: Tensor) -> Tensor:
        return self.classify([branch(images) for branch in self.branches], features)

    def classify(self, maps: Sequence[Tensor], features: Tensor) -> Tensor:
        pooled = map(Branch.pool, self.branches, maps)  # type: ignore[arg-type]
        logits: Tensor = self.head(torch.cat([*pooled, self.embed(features)], dim=1))
        return logits


class PixelGrader(nn.Module):
    """Any network from images to logits."""

    def __init__(self, blueprint: Blueprint, network: nn.Module) -> None:
        super().__init__()
        if blueprint.features:
            raise InputError("only the timm and cnn models can read features")
        self.network = network

    def forward(self, images: Tensor, features: Tensor) -> Tensor:
        logits: Tensor = self.network(images)
        return logits


def timm_grader(
    blueprint: Blueprint,
    *,
    backbone: str | tuple[str, ...],
    pretrained: bool = True,
    weights: Path | None = None,
    normalise: Normalisation = True,
    frozen_stages: Annotated[int, Field(ge=0, le=5)] = 0,
    head: Widths = (),
    dropout: DropRate = 0.0,
    drop_path: DropRate | None = None,
    ordinal: bool = False,
) -> nn.Module:
    """Any timm backbone, or several side by side. `weights` replaces the download with a file."""
    names = (backbone,) if isinstance(backbone, str) else backbone
    if weights and (len(names) > 1 or not pretrained):
        raise InputError("weights needs a single backbone, and pretrained")
    branches = []
    for name in names:
        with loading(name):
            network = timm.create_model(
                name,
                pretrained and blueprint.fetch_weights,
                pretrained_cfg_overlay={"file": str(weights), "hf_hub_id": None}
                if weights
                else None,
                num_classes=0,
                drop_path_rate=drop_path,
            )
        if frozen_stages > len(getattr(network, "feature_info", ())):
            raise InputError(f"{name} has fewer than {frozen_stages} stages to freeze")
        own = resolve_model_data_config(network)
        first = (
            Standardise(own["mean"], own["std"]) if normalise is True else _unless_off(normalise)
        )
        branches.append(Branch(first, network, frozen_stages))
    return BackboneGrader(blueprint, branches, head, dropout, ordinal)


def cnn_grader(
    blueprint: Blueprint,
    *,
    widths: Widths,
    normalise: Literal[False, "training"] = "training",
    head: Widths = (),
    dropout: DropRate = 0.0,
) -> nn.Module:
    """A plain network from scratch, with one convolution for each width."""
    branch = Branch(_unless_off(normalise), SmallBackbone(widths))
    return BackboneGrader(blueprint, [branch], head, dropout)


def mlp_grader(blueprint: Blueprint, *, widths: Widths) -> nn.Module:
    """A perceptron over the raw pixels, for inputs too small to need convolutions."""
    layers: list[nn.Module] = [nn.Flatten()]
    inputs = 3 * blueprint.size**2
    for width in widths:
        layers += [nn.Linear(inputs, width), nn.BatchNorm1d(width), nn.ReLU()]
        inputs = width
    return PixelGrader(blueprint, nn.Sequential(*layers, nn.Linear(inputs, GRADES)))


def custom_grader(
    blueprint: Blueprint, *, factory: str, arguments: dict[str, JsonValue] | None = None
) -> nn.Module:
    """A user's own module, from a class or function written `package.module:name`."""
    try:
        network = pkgutil.resolve_name(factory)(**arguments or {})
        with torch.no_grad():
            shape = tuple(network.eval()(torch.zeros(2, 3, blueprint.size, blueprint.size)).shape)
    except Exception as error:  # users' code may raise anything
        raise InputError(f"{factory} failed with {type(error).__name__}: {error}") from error
    if shape != (2, GRADES):
        raise InputError(f"{factory} must give {GRADES} logits an image, and gives {shape[1:]}")
    return PixelGrader(blueprint, network)


def check_size(model: nn.Module, size: int, features: int) -> None:
    """Some models take only the size that they were built for."""
    with _taking(size):
        model.eval()(torch.zeros(1, 3, size, size), torch.zeros(1, features))


@contextmanager
def _taking(size: int) -> Iterator[None]:
    try:
        with torch.no_grad():
            yield
    except (AssertionError, RuntimeError) as error:
        raise InputError(f"it cannot take {size} px images: {error}") from error


def _unless_off(normalise: Normalisation) -> nn.Module:
    return FittedStandardise(3) if normalise else nn.Identity()


GRADERS: Registry[nn.Module] = Registry(
    "model", {"cnn": cnn_grader, "custom": custom_grader, "mlp": mlp_grader, "timm": timm_grader}
)
