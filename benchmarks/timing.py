"""Timing a call or a command."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median


def seconds(call: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return median(times)


@dataclass(frozen=True)
class Cost:
    seconds: float  # from start to exit
    gib: float  # the peak of its largest process
    lines: list[tuple[float, str]]  # what it printed, and when

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gib:.2f} GiB"

    def starting(self, prefix: str) -> list[tuple[float, str]]:
        return [(at, line) for at, line in self.lines if line.startswith(prefix)]


def command_cost(
    words: Sequence[object], variables: Mapping[str, str] | None = None, cores: int | None = None
) -> Cost:
    # Through a fresh interpreter, because a child inherits its parent's peak.
    done = subprocess.run(
        [sys.executable, __file__, *map(str, words)],
        env={**os.environ, "PYTHONUNBUFFERED": "1", **(variables or {})},
        preexec_fn=lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores]),
        stdout=subprocess.PIPE,
        check=True,
    )
    return Cost(*json.loads(done.stdout))


def _measure(words: Sequence[str]) -> None:
    started = time.perf_counter()
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:
        lines = [(time.perf_counter() - started, line) for line in run.stdout or ()]
    if run.returncode:
        sys.exit("".join(line for _, line in lines))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(json.dumps([time.perf_counter() - started, peak / 2**20, lines]))


if __name__ == "__main__":
    _measure(sys.argv[1:])
