"""The prepare stage on full-size JPEGs, which also checks, hashes and measures each of them."""

import shutil
import tempfile
from pathlib import Path

from bench import layout
from bench.datasets.decoding import cores
from benchmarks.timing import command_cost
from benchmarks.workspaces import FULL_SIZE, clinic_study, jpeg_clinic, script, stage

# The first only averages the image down. The second equalises it at full size first.
CASES = (("efficientnet-b0-plain", 45), ("efficientnet-b0-plain", 450), ("paper-b0", 45))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for variant, images in CASES:
            folder = jpeg_clinic(Path(scratch), FULL_SIZE, images)
            with clinic_study(folder, {f"{variant}/seed0": {}}):
                alone = stage("prepare", "clinic", cores=1)
                shutil.rmtree(layout.ARRAYS)
                ours = stage("prepare", "clinic")
                print(f"Prepare for {variant}, {images} JPEGs of {FULL_SIZE} px: {ours}")
                print(f"  {cores()} cores are {alone.seconds / ours.seconds:.2f}x as fast as one")
                if variant != "paper-b0":
                    plain = command_cost(script("baselines/prepare.py", folder / "images"))
                    print(
                        f"  plain: {plain}; drbench is {plain.seconds / ours.seconds:.2f}x as fast"
                    )


if __name__ == "__main__":
    main()
