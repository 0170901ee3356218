"""Segmenters: images (batch, 3, height, width) from 0 to 1 in, a map of logits a lesion out.

A builder takes the number of lesions, and whether to fetch pretrained weights.
"""

import math
from typing import Annotated

from pydantic import Field, PositiveInt
from segmentation_models_pytorch import Unet
from timm.models import EfficientNetFeatures, MobileNetV3Features
from torch import nn

from bench.models.pretrained import loading
from bench.models.unet_block import DoublingBlock
from bench.registry import Registry


def unet(
    lesions: int,
    fetch_weights: bool,
    *,
    encoder: str,
    pretrained: bool = True,
    decoder: Annotated[tuple[PositiveInt, ...], Field(min_length=1, max_length=5)] = (
        256,
        128,
        64,
        32,
        16,
    ),
    prior: Annotated[float, Field(gt=0, lt=1)] = 0.5,
) -> nn.Module:
    """A U-Net on any timm encoder, as deep as its decoder has widths.

    `prior` is the probability of lesion that it starts from.
    """
    with loading(encoder):
        network: nn.Module = Unet(
            f"tu-{encoder}",
            encoder_depth=len(decoder),
            encoder_weights=True if pretrained and fetch_weights else None,
            decoder_channels=decoder,
            classes=lesions,
        )
    _drop_unread_stages(network.get_submodule("encoder.model"))
    decoding = network.get_submodule("decoder")
    decoding.blocks = nn.ModuleList(map(DoublingBlock, decoding.get_submodule("blocks").children()))
    nn.init.constant_(
        network.get_parameter("segmentation_head.0.bias"), math.log(prior / (1 - prior))
    )
    return network


def _drop_unread_stages(encoder: nn.Module) -> None:
    """Unlike timm's other encoders, these two run every stage, however few the decoder reads."""
    if isinstance(encoder, EfficientNetFeatures | MobileNetV3Features):
        del encoder.blocks[max(encoder.feature_info.get("stage")) :]


SEGMENTERS: Registry[nn.Module] = Registry("model", {"unet": unet})
