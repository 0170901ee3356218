"""`drbench predict` from start to exit, with a grader and with a segmenter."""

import tempfile
from pathlib import Path

from benchmarks.timing import command_cost
from benchmarks.workspaces import (
    DRBENCH,
    FULL_SIZE,
    clinic_study,
    jpeg_clinic,
    painted_clinic,
    script,
    stage,
)

# Weights do not change the time, so these barely train.
RUNS = {
    "paper-b0/seed0": {"epochs": 1},
    "joint-unet/seed0": {
        "epochs": 1,
        "held_out": 4,
        "sampling": {"random_crops": {"per_epoch": 24, "around_lesions": 0.5}},
    },
}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        with clinic_study(painted_clinic(scratch, 256, 8, 3), RUNS):
            for words in ("prepare clinic", "audit", "plan-segmenters", "plan"):
                stage(*words.split())
            stage("train-segmenter", "joint-unet/seed0")
            stage("train", "paper-b0/seed0")
            for width, images in ((512, 100), (512, 1000), (FULL_SIZE, 50)):
                folder = jpeg_clinic(scratch, width, images) / "images"
                ours = command_cost(
                    [*DRBENCH, "predict", "paper-b0/seed0", folder, "--out", "a.csv"]
                )
                plain = command_cost(script("baselines/predict.py", folder))
                print(f"Grading {images:,} JPEGs of {width} px: {ours}")
                print(f"  plain: {plain}; drbench is {plain.seconds / ours.seconds:.2f}x as fast")
            for width, images in ((512, 2), (FULL_SIZE, 12)):
                folder = jpeg_clinic(scratch, width, images) / "images"
                ours = command_cost(
                    [*DRBENCH, "predict", "joint-unet/seed0", folder, "--out", "masks"]
                )
                print(f"Segmenting {images} JPEGs of {width} px: {ours}")


if __name__ == "__main__":
    main()
