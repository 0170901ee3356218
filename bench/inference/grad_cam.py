"""Grad-CAM: where in an image each convolutional branch finds its evidence."""

import copy
from collections.abc import Callable

import torch
from torch import Tensor, nn

from bench.models.graders import BackboneGrader
from bench.models.lesion_stage import LesionStage

Target = Callable[[Tensor], Tensor]  # from logits (batch, 5) to what is explained (batch,)


def given_grades(grades: Tensor) -> Target:
    return lambda logits: logits.gather(1, grades[:, None])[:, 0]


def any_retinopathy(logits: Tensor) -> Tensor:
    return logits[:, 1:].logsumexp(dim=1) - logits[:, 0]


def grad_cam(model: nn.Module, images: Tensor, features: Tensor, target: Target) -> Tensor | None:
    """(batch, branches, rows, columns), from 0 up. None unless every branch ends in one grid."""
    if isinstance(model, LesionStage):
        model, features = model.network, features[:, :0]
    if not isinstance(model, BackboneGrader):
        return None
    with torch.no_grad():
        maps = [branch(images).requires_grad_() for branch in model.eval().branches]
    channels_first = all(
        getattr(x.backbone, "output_fmt", "NCHW") == "NCHW" for x in model.branches
    )
    if not channels_first or any(x.ndim != 4 for x in maps):
        return None
    with torch.enable_grad():
        gradients = torch.autograd.grad(target(model.classify(maps, features)).sum(), maps)
    heat = [
        (gradient.mean(dim=(2, 3), keepdim=True) * x.detach()).sum(dim=1, keepdim=True).relu()
        for gradient, x in zip(gradients, maps, strict=True)
    ]
    finest = max(x.shape[2:] for x in heat)
    return torch.cat([nn.functional.interpolate(x, finest, mode="bilinear") for x in heat], dim=1)


def with_shuffled_weights(model: nn.Module) -> nn.Module:
    """A control that has learnt nothing. Shuffling within each layer keeps its scale."""
    control, generator = copy.deepcopy(model), torch.Generator().manual_seed(0)
    for layer in control.modules():
        if isinstance(layer, nn.Conv2d | nn.Linear):
            weights = layer.weight.detach()
            order = torch.randperm(weights.numel(), generator=generator)
            weights.copy_(weights.flatten()[order].view(weights.shape))
    return control
