"""Timing a call or a command."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from statistics import median


def seconds(call: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return median(times)


def command_cost(words: Sequence[str]) -> str:
    """A command's time from start to exit, and its peak memory."""
    started = time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, words)
    return f"{time.perf_counter() - started:.2f} s, {usage.ru_maxrss / 2**20:.2f} GiB"
