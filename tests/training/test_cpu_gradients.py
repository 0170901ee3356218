import pytest
import timm
import torch
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from torch import nn

from bench.training.cpu_gradients import CpuGradients


def pairs(least, most):
    return st.tuples(st.integers(least, most), st.integers(least, most))


def output_and_gradients(network, images):
    output = network(images)
    upstream = torch.randn(output.shape, generator=torch.Generator().manual_seed(0))
    wanted = [x for x in (images, *network.parameters()) if x.requires_grad]
    return output, *torch.autograd.grad(output, wanted, upstream.to(output.dtype))


@settings(max_examples=400)
@given(pairs(1, 12), pairs(1, 7), pairs(1, 3), pairs(0, 3), st.booleans(), st.booleans())
def test_any_depthwise_layer_keeps_its_gradients(size, kernel, stride, padding, bias, first):
    assume(all(n + 2 * p >= k for n, p, k in zip(size, padding, kernel, strict=True)))
    torch.manual_seed(0)
    layer = nn.Conv2d(4, 4, kernel, stride, padding, groups=4, bias=bias).double()
    images = torch.randn(2, 4, *size, dtype=torch.double, requires_grad=not first)
    with CpuGradients():
        ours = output_and_gradients(layer, images)
    torch.testing.assert_close(ours, output_and_gradients(layer, images))


@pytest.mark.parametrize("name", ["efficientnet_b0", "tf_efficientnetv2_b0", "test_convnext"])
def test_a_whole_network_takes_the_fast_forms_and_keeps_its_gradients(name):
    torch.manual_seed(0)
    network, images = timm.create_model(name, num_classes=5).eval(), torch.rand(1, 3, 224, 224)
    with CpuGradients():
        ours = output_and_gradients(network, images)
    for mine, torchs in zip(ours, output_and_gradients(network, images), strict=True):
        assert (mine - torchs).norm() <= 1e-3 * torchs.norm()

    found, waiting = set(), [ours[0].grad_fn]
    while waiting:
        found.add(node := waiting.pop())
        waiting += [x for x, _ in node.next_functions if x and x not in found]
    depthwise = sum(isinstance(x, nn.Conv2d) and x.groups > 1 for x in network.modules())
    assert sum(node.name() == "_DepthwiseBackward" for node in found) == depthwise
