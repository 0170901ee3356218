"""Choosing the device, and setting it up to be fast."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import torch
from timm.layers.norm_act import BatchNormAct2d
from torch import nn

from bench.errors import InputError
from bench.training.cpu_gradients import CpuGradients

_M_TRIM_THRESHOLD = -1
_M_MMAP_MAX = -4


def set_up_device() -> torch.device:
    if torch.cuda.is_available():
        torch.backends.cudnn.benchmark = True
        return torch.device("cuda")
    if platform.libc_ver()[0] == "glibc":
        # By default glibc hands each large tensor back to the kernel, and the page faults of
        # taking it again cost more than a training step's arithmetic.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, -1)
    return torch.device("cpu")


@contextmanager
def explaining_memory() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise InputError(
            "the GPU ran out of memory. Free it, choose another with CUDA_VISIBLE_DEVICES, or "
            "lower batch_size or the image size. Finished epochs are kept"
        ) from error


@explaining_memory()
def place(model: nn.Module, device: torch.device) -> nn.Module:
    for layer in model.modules():
        if isinstance(layer, BatchNormAct2d) and isinstance(layer.act, nn.SiLU):
            layer.act.inplace = False  # in place, it first copies its input for the gradient
    return model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload,no-any-return]


@contextmanager
def fast_arithmetic(device: torch.device) -> Iterator[None]:
    """For a training step's forward pass."""
    with (
        torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)),
        CpuGradients() if device.type == "cpu" else nullcontext(),
    ):
        yield


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def describe(device: torch.device) -> str:
    return f"{describe_hardware(device)}, {'bfloat16' if has_bfloat16(device) else 'float32'}"


def describe_hardware(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"CPU ({torch.backends.cpu.get_cpu_capability()}), threads: {torch.get_num_threads()}"
