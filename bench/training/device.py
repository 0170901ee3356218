"""Choosing the device, and setting it up to be fast."""

import ctypes
import platform
from contextlib import AbstractContextManager

import torch
from torch import nn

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


def place(model: nn.Module, device: torch.device) -> nn.Module:
    return model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload,no-any-return]


def training_precision(device: torch.device) -> AbstractContextManager[object]:
    """bfloat16 on GPUs that have it. On a CPU it slows depthwise convolutions down."""
    return torch.autocast(device.type, torch.bfloat16, enabled=_uses_bfloat16(device))


def describe(device: torch.device) -> str:
    precision = "bfloat16" if _uses_bfloat16(device) else "float32"
    if device.type == "cuda":
        return f"{torch.cuda.get_device_name(device)}, {precision}"
    instructions = torch.backends.cpu.get_cpu_capability()
    return f"CPU ({instructions}), threads: {torch.get_num_threads()}, {precision}"


def _uses_bfloat16(device: torch.device) -> bool:
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
