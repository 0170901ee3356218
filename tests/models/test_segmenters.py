import pytest
import torch
from segmentation_models_pytorch import Unet

from bench.models.segmenters import unet


@pytest.mark.parametrize("encoder", ["tf_efficientnetv2_b0", "mobilenetv3_small_050", "resnet18"])
@pytest.mark.parametrize("depth", [2, 4, 5])
def test_every_weight_of_a_unet_reaches_its_output(encoder, depth):
    network = unet(4, False, encoder=encoder, decoder=(8,) * depth)
    maps = network(torch.rand(2, 3, 64, 64))
    maps.sum().backward()
    assert maps.shape == (2, 4, 64, 64)
    assert [name for name, x in network.named_parameters() if x.grad is None] == []


@pytest.mark.parametrize("encoder", ["tf_efficientnetv2_b0", "resnet18"])
def test_a_unet_has_the_maps_and_the_gradients_of_smps_own(encoder):
    torch.manual_seed(0)
    decoder = (12, 10, 8, 6)
    plain = Unet(f"tu-{encoder}", 4, None, decoder_channels=decoder, classes=4).double()
    ours = unet(4, False, encoder=encoder, decoder=decoder).double()
    assert not ours.load_state_dict(plain.state_dict(), strict=False).missing_keys
    images = torch.rand(2, 3, 64, 96, dtype=torch.double)
    expected, found = plain(images), ours(images)
    torch.testing.assert_close(found, expected)
    (expected.square().sum() + found.square().sum()).backward()
    for name, weights in ours.named_parameters():
        torch.testing.assert_close(weights.grad, plain.get_parameter(name).grad)
