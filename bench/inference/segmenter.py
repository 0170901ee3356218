"""A trained segmenter: a photograph in, a map of each lesion out, at the photograph's size."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from bench import layout
from bench.config.segmenter import SegmenterRecipe
from bench.imaging.decode import Pixels
from bench.imaging.field_of_view import field_of_view
from bench.imaging.frame import Frame, rescale
from bench.imaging.masks import Mask
from bench.imaging.preprocessing import preprocessor
from bench.inference.windows import Network, over_flips, slide
from bench.lesions import Lesion
from bench.models.segmenters import SEGMENTERS
from bench.stats.pixel_counts import LOWEST_LOGIT, Logits, above, area_and_regions
from bench.training.checkpoint import load_into
from bench.training.device import has_bfloat16, place


def build_networks(recipe: SegmenterRecipe) -> nn.ModuleDict:
    """Untrained, by name. A run's weights file holds this module's state."""
    build = SEGMENTERS.bind(recipe.model)
    return nn.ModuleDict({x: build(len(own.lesions), False) for x, own in recipe.networks.items()})


class TrainedSegmenter:
    def __init__(
        self, recipe: SegmenterRecipe, networks: nn.ModuleDict, device: torch.device
    ) -> None:
        self.recipe = recipe
        self._device = device
        self._preprocess = preprocessor(recipe.preprocessing)
        self._bfloat16 = has_bfloat16(device)
        self._networks = networks
        place(networks, device).eval()
        for layer in networks.modules():
            # Once, or autocast would convert them again for every batch.
            if self._bfloat16 and isinstance(layer, nn.Conv2d):
                layer.bfloat16()

    @classmethod
    def load(
        cls, folder: Path, recipe: SegmenterRecipe, device: torch.device
    ) -> "TrainedSegmenter":
        networks = build_networks(recipe)
        load_into(networks, folder / layout.WEIGHTS_NAME)
        return cls(recipe, networks, device)

    def logits(
        self, image: Pixels, reduced_to: int | None = None, one_view: bool = False
    ) -> Iterator[tuple[Lesion, Logits]]:
        """One lesion at a time. `reduced_to` first shrinks the retina to that many pixels."""
        if reduced_to:
            for lesion, logits in self.logits(rescale(image, Frame.of(image, reduced_to).scale)):
                yield lesion, np.asarray(cv2.resize(logits, image.shape[1::-1]), np.float32)
            return
        recipe, device = self.recipe, self._device
        frame = Frame.of(image, recipe.diameter)
        prepared = self._preprocess(frame.cut(image))
        for name, own in recipe.networks.items():
            network: Network = self._networks[name]
            if recipe.average_flips and not one_view:
                network = over_flips(network)
            with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, self._bfloat16):
                maps = slide(network, prepared, recipe.window, recipe.overlap, device)
            for lesion, logits in zip(own.lesions, maps, strict=True):
                yield lesion, frame.put_back(logits, LOWEST_LOGIT)

    def masks(
        self, image: Pixels, thresholds: Mapping[Lesion, float], one_view: bool = False
    ) -> dict[Lesion, Mask]:
        maps = self.logits(image, one_view=one_view)
        return {lesion: above(logits, thresholds[lesion]) for lesion, logits in maps}

    def features(self, image: Pixels, thresholds: Mapping[Lesion, float]) -> list[float]:
        """For graders, which read thousands of photographs, and so skip the mirror images."""
        return self.measure(image, self.masks(image, thresholds, one_view=True))

    def measure(self, image: Pixels, masks: Mapping[Lesion, Mask]) -> list[float]:
        """Each lesion's share of what the run segments, retina or frame, and number of regions."""
        segmented = float(field_of_view(image).mean()) / 255 if self.recipe.diameter else 1
        measures = map(area_and_regions, masks.values())
        return [x for area, regions in measures for x in (area / segmented, regions)]
