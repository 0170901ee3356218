"""A U-Net's decoder block, with smp's weights and answers and less arithmetic."""

import torch
from segmentation_models_pytorch.decoders.unet.decoder import UnetDecoderBlock
from torch import Tensor, nn
from torch.nn import functional


class DoublingBlock(nn.Module):
    """smp repeats each pixel, joins the skip connection, and convolves the result 3 x 3.

    Over repeated pixels, that is a 4 x 4 transposed convolution of the small map, which takes
    four products a pixel for nine. The enlarged and the joined maps are never made.
    """

    def __init__(self, block: UnetDecoderBlock) -> None:
        super().__init__()
        self.conv1, self.conv2 = block.conv1, block.conv2

    def forward(self, small: Tensor, *_size: int, skip_connection: Tensor | None) -> Tensor:
        convolution, normalise, activate = self.conv1
        of_small, of_skip = convolution.weight.tensor_split([small.shape[1]], dim=1)
        maps = functional.conv_transpose2d(small, _over_repeats(of_small), stride=2, padding=1)
        if skip_connection is not None:
            maps += functional.conv2d(skip_connection, of_skip, padding=1)
        doubled: Tensor = self.conv2(activate(normalise(maps)))
        return doubled


def _over_repeats(kernel: Tensor) -> Tensor:
    """Each of the 4 x 4 taps sums those of the 3 x 3 that fall on copies of one pixel."""
    taps = functional.pad(kernel.transpose(0, 1).flip(2, 3), (1, 1, 1, 1))
    taps = taps[:, :, 1:] + taps[:, :, :-1]
    return (taps[..., 1:] + taps[..., :-1]).contiguous(memory_format=torch.channels_last)
