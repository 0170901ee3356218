"""The search for copies, among as many fingerprints as EyePACS has photographs.

The fingerprints are noise, laid out on disk as prepare lays them out, with copies planted.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from bench.imaging.duplicates import find_copies
from bench.imaging.traits import FINGERPRINT_SIZE, TRAITS
from benchmarks.timing import command_cost

PLANTED = 100


def write_fingerprints(path: Path, images: int) -> None:
    rng, shape = np.random.default_rng(images), (FINGERPRINT_SIZE, FINGERPRINT_SIZE)
    fingerprints = np.lib.format.open_memmap(path, "w+", TRAITS, (images,))["fingerprint"]
    for fingerprint in fingerprints:
        fingerprint[:] = rng.integers(-60, 61, shape, np.int8)
    # Mirrored, and noisy enough to bring the similarity down to 0.7.
    fingerprints[-PLANTED:] += fingerprints[:PLANTED, :, ::-1]


def search(path: Path) -> None:
    matches = find_copies([np.load(path, mmap_mode="r")["fingerprint"]])
    if len(matches) != PLANTED:
        sys.exit(f"found {len(matches)} copies, not {PLANTED}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "traits.npy")
        for images in (9_000, 90_000):
            # Each in a process of its own, so that the peak memory is the search's alone.
            this = [sys.executable, "-m", "benchmarks.duplicates", str(path)]
            command_cost([*this, str(images)])
            print(f"Copies among {images:,} fingerprints: {command_cost(this)}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [path, images]:
            write_fingerprints(Path(path), int(images))
        case [path]:
            search(Path(path))
        case _:
            main()
