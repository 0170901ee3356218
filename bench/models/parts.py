"""What graders are made of."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import torch
from torch import Tensor, nn

from bench.icdr import GRADES

_FEATURE_WIDTH = 32


class Standardise(nn.Module):
    """Each channel less its mean, over its SD."""

    mean: Tensor
    std: Tensor

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(mean))
        self.register_buffer("std", torch.tensor(std))

    def forward(self, values: Tensor) -> Tensor:
        return ((values.movedim(1, -1) - self.mean) / self.std).movedim(-1, 1)


class FittedStandardise(Standardise):
    """By the training data's statistics, which then travel with the weights."""

    def __init__(self, channels: int) -> None:
        super().__init__([0.0] * channels, [1.0] * channels)

    def fit(self, mean: Tensor, std: Tensor) -> None:
        self.mean.copy_(mean)
        self.std.copy_(torch.where(std > 0, std, 1))


class Branch(nn.Module):
    """A backbone with timm's interface, whose first stages may be frozen."""

    def __init__(self, normalise: nn.Module, backbone: Any, frozen_stages: int = 0) -> None:
        super().__init__()
        self.normalise = normalise
        self.backbone = backbone
        self._frozen = _first_stages(backbone, frozen_stages)
        for layer in self._frozen:
            for parameter in layer.parameters(recurse=False):
                parameter.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for layer in self._frozen:
            # Or BatchNorm's statistics would keep moving.
            if isinstance(layer, nn.BatchNorm2d):
                layer.eval()
        return self

    def forward(self, images: Tensor) -> Tensor:
        """The last feature maps."""
        maps: Tensor = self.backbone.forward_features(self.normalise(images))
        return maps

    def pool(self, maps: Tensor) -> Tensor:
        pooled: Tensor = self.backbone.forward_head(maps)
        return pooled


class SmallBackbone(nn.Sequential):
    """Convolution, BatchNorm, ReLU and max-pooling, once for each width."""

    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        for inputs, outputs in pairwise([3, *widths]):
            self.extend(
                [nn.Conv2d(inputs, outputs, 3, padding=1, bias=False), nn.BatchNorm2d(outputs)]
            )
            self.extend([nn.ReLU(inplace=True), nn.MaxPool2d(2, ceil_mode=True)])
        self.pop(-1)  # the last pooling belongs to the head, so that Grad-CAM's grid stays even

    def forward_features(self, images: Tensor) -> Tensor:
        maps: Tensor = self(images)
        return maps

    def forward_head(self, maps: Tensor) -> Tensor:
        return nn.functional.max_pool2d(maps, 2, ceil_mode=True).mean(dim=(2, 3))


class OrdinalLogits(nn.Module):
    """One severity, and five logits that can only move to higher grades as it rises."""

    grades: Tensor

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.severity = nn.Linear(inputs, 1)
        nn.init.ones_(self.severity.bias)
        self.register_buffer("grades", torch.arange(GRADES).float(), persistent=False)
        # At first, each logit is minus the squared distance from the severity to its grade.
        self.offsets = nn.Parameter(-self.grades.square())

    def forward(self, values: Tensor) -> Tensor:
        # The 1 changes no probability. It makes grade 0's logit the evidence against disease.
        logits: Tensor = self.severity(values).float() * (2 * self.grades - 1) + self.offsets
        return logits


def feature_embedding(features: int) -> tuple[nn.Module, int]:
    """The network that whole-image features pass through, and the width of its output."""
    if not features:
        return nn.Identity(), 0
    layers = [nn.Linear(features, _FEATURE_WIDTH), nn.ReLU()]
    layers += [nn.Linear(_FEATURE_WIDTH, _FEATURE_WIDTH), nn.ReLU()]
    return nn.Sequential(FittedStandardise(features), *layers), _FEATURE_WIDTH


def dense_head(inputs: int, widths: Sequence[int], dropout: float, ordinal: bool) -> nn.Module:
    """Dropout follows each hidden layer, or the pooled features if there is none."""
    layers: list[nn.Module] = [] if widths else [nn.Dropout(dropout)]
    for width in widths:
        layers += [nn.Linear(inputs, width), nn.ReLU(), nn.Dropout(dropout)]
        inputs = width
    return nn.Sequential(*layers, OrdinalLogits(inputs) if ordinal else nn.Linear(inputs, GRADES))


def _first_stages(backbone: Any, count: int) -> list[nn.Module]:
    """The layers up to the end of that many of timm's stages, each of which halves the image."""
    if not count:
        return []
    *_, last = backbone.get_submodule(backbone.feature_info[count - 1]["module"]).modules()
    layers = list(backbone.modules())
    return layers[1 : layers.index(last) + 1]
