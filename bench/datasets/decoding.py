"""Decoding many photographs in parallel, in flat memory."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import cv2

from bench.console import progress
from bench.imaging.decode import Photograph, UnreadableError

T = TypeVar("T")

_AHEAD_PER_CORE = 4


def cores() -> int:
    """Those that this process may use, which in a container or a Slurm job are not all."""
    return cv2.getNumberOfCPUs()


def each_photograph(
    paths: Sequence[Path], compute: Callable[[Photograph], T], title: str, ahead: int | None = None
) -> Iterator[T | UnreadableError]:
    """What `compute` makes of each, in order, or why it cannot be decoded.

    At most `ahead` results wait in memory, by default a few for each core.
    """
    ahead = ahead or _AHEAD_PER_CORE * cores()

    def attempt(path: Path) -> T | UnreadableError:
        try:
            return compute(Photograph(path))
        except UnreadableError as error:
            return UnreadableError(str(error))  # without the traceback, which holds the file

    def results() -> Iterator[T | UnreadableError]:
        started: deque[Future[T | UnreadableError]] = deque()
        # Threads suffice, since OpenCV releases the GIL, and they need no shared memory.
        with ThreadPoolExecutor(cores()) as pool:
            for path in paths:
                started.append(pool.submit(attempt, path))
                if len(started) > ahead:
                    yield started.popleft().result()
            while started:
                yield started.popleft().result()

    return iter(progress(results(), title, len(paths)))
