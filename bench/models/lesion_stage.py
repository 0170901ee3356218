"""A grader's second stage: its network's severity, joined with what a segmenter finds."""

import torch
from torch import Tensor, nn

from bench.icdr import GRADES
from bench.stats.inputs import Ints
from bench.stats.ordinal import fit_monotone

# Each lesion's area and number of regions, for about one microaneurysm.
_ONE_LESION = (1e-5, 1)


class LesionStage(nn.Module):
    weights: Tensor  # of the severity, and then of each feature
    offsets: Tensor

    def __init__(self, network: nn.Module, features: int) -> None:
        super().__init__()
        self.network = network
        self.register_buffer("weights", torch.zeros(1 + features))
        self.register_buffer("offsets", torch.zeros(GRADES))

    def fit(self, logits: Tensor, features: Tensor, grades: Ints) -> None:
        """`logits` are the network's, on images that did not train it."""
        weights, offsets = fit_monotone(_evidence(logits, features).cpu().double().numpy(), grades)
        self.weights.copy_(torch.from_numpy(weights))
        self.offsets.copy_(torch.from_numpy(offsets))

    def forward(self, images: Tensor, features: Tensor) -> Tensor:
        """An image whose features are NaN, as its lesions were not measured, keeps its logits."""
        logits = self.network(images, features[:, :0])
        levels = torch.arange(GRADES, device=images.device)
        joined = (_evidence(logits, features) @ self.weights)[:, None] * levels + self.offsets
        return torch.where(features[:, :1].isnan(), logits, joined)


def _evidence(logits: Tensor, features: Tensor) -> Tensor:
    severity = logits[:, -1:] - logits[:, :1]
    lesions = features.unflatten(1, (-1, len(_ONE_LESION))) / features.new_tensor(_ONE_LESION)
    return torch.cat([severity, lesions.flatten(1).log1p()], dim=1)
