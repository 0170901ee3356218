"""The same operations, in forms whose gradients torch computes quickly on a CPU.

oneDNN has fast depthwise gradients only for kernels three wide, and in bfloat16 only at stride
one. Other shapes take a path up to eighty times slower, which was most of an EfficientNet step.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.grad import conv2d_weight
from torch.overrides import TorchFunctionMode

_FAST_WIDTH = 3

Pair = Sequence[int]


class CpuGradients(TorchFunctionMode):
    """Within this, any network's calls take those forms, with no change to its layers."""

    def __torch_function__(
        self,
        function: Callable[..., Any],
        types: Any,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        if function is functional.conv2d and not kwargs and _is_depthwise(*args):
            return _depthwise(*args[:5])
        if function is Tensor.mean and args[1:] == ((2, 3),):
            # A mean's gradient is written out channels-first. A sum's is only a view.
            return args[0].sum((2, 3), **kwargs) / args[0].shape[2:4].numel()
        return function(*args, **kwargs)


def _is_depthwise(images: Tensor, weight: Tensor, *settings: Any) -> bool:
    match settings:
        case [_, [_, _], [int(down), int(across)], [1, 1], int(groups)]:
            channels, inputs, height, width = weight.shape
            fits = _FAST_WIDTH <= width <= images.shape[-1] and down < height and across < width
            return fits and images.ndim == 4 and inputs == 1 and 1 < groups == channels
    return False


def _depthwise(
    images: Tensor, weight: Tensor, bias: Tensor | None, stride: Pair, padding: Pair
) -> Tensor:
    dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else images.dtype
    maps: Tensor = _Depthwise.apply(images.to(dtype), weight.to(dtype), stride, padding)
    return maps if bias is None else maps + bias.to(dtype)[:, None, None]


class _Depthwise(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, images: Tensor, weight: Tensor, stride: Pair, padding: Pair
    ) -> Tensor:
        context.save_for_backward(images, weight)
        context.geometry = stride, padding
        return functional.conv2d(images, weight, None, stride, padding, groups=len(weight))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        gradient = gradient.contiguous(memory_format=torch.channels_last)
        arguments: Any = gradient, *context.saved_tensors, *context.geometry
        of_images, of_weight, *_ = context.needs_input_grad
        return (
            _images_gradient(*arguments) if of_images else None,
            _weight_gradient(*arguments) if of_weight else None,
            None,
            None,
        )


def _images_gradient(
    gradient: Tensor, images: Tensor, weight: Tensor, stride: Pair, padding: Pair
) -> Tensor:
    """A convolution with the mirrored kernel, over the gradient spread out to stride one."""
    kernel = weight.shape[2:]
    if max(stride) > 1:
        size = [
            n + 2 * p - k + 1 for n, p, k in zip(images.shape[2:], padding, kernel, strict=True)
        ]
        spread = gradient.new_zeros(len(gradient), *size, len(weight)).permute(0, 3, 1, 2)
        spread[..., :: stride[0], :: stride[1]] = gradient
        gradient = spread
    margins = [k - 1 - p for k, p in zip(kernel, padding, strict=True)]
    return functional.conv2d(gradient, weight.flip(2, 3), padding=margins, groups=len(weight))


def _weight_gradient(
    gradient: Tensor, images: Tensor, weight: Tensor, stride: Pair, padding: Pair
) -> Tensor:
    """Three of the kernel's columns at a time, each three over the images shifted to match."""
    shape = *weight.shape[:3], _FAST_WIDTH

    def columns(source: Tensor, margins: Pair) -> Tensor:
        found: Tensor = conv2d_weight(source, shape, gradient, stride, margins, groups=len(weight))
        return found

    if weight.shape == shape:
        return columns(images, padding)
    spare = (gradient.shape[3] - 1) * stride[1] + _FAST_WIDTH - images.shape[3]
    lefts = [padding[1] - first for first in range(0, weight.shape[3], _FAST_WIDTH)]
    strips = [columns(functional.pad(images, (x, spare - x)), (padding[0], 0)) for x in lefts]
    return torch.cat(strips, dim=3)[..., : weight.shape[3]]
