import pytest
import torch

from bench.models.segmenters import unet


@pytest.mark.parametrize("encoder", ["tf_efficientnetv2_b0", "mobilenetv3_small_050", "resnet18"])
@pytest.mark.parametrize("depth", [2, 4, 5])
def test_every_weight_of_a_unet_reaches_its_output(encoder, depth):
    network = unet(4, False, encoder=encoder, decoder=(8,) * depth)
    maps = network(torch.rand(2, 3, 64, 64))
    maps.sum().backward()
    assert maps.shape == (2, 4, 64, 64)
    assert [name for name, x in network.named_parameters() if x.grad is None] == []
