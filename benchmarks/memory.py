"""Peak memory of prepare and of `drbench predict`, as a cohort grows tenfold.

The photographs are the smoke study's, each under many names.
"""

import itertools
from pathlib import Path

from benchmarks.timing import command_cost
from benchmarks.workspaces import DRBENCH, stage, workspace
from tests.workspaces import editing_params

SIZES = (3_600, 36_000)


def add_clinic(name: str, images: int) -> Path:
    originals = itertools.cycle(sorted(Path("data/synthetic/home/images").glob("*.png")))
    (folder := Path("data/raw", name, "2")).mkdir(parents=True)
    for number in range(images):
        (folder / f"{number}.png").hardlink_to(next(originals))
    with editing_params() as params:
        params["datasets"][name] = {"reader": "grade_folders", "path": str(folder.parent)}
        params["cohorts"][name] = {"dataset": name, "role": "external-test"}
        params["runs"]["live"] = ["tiny/seed42"]
    return folder


def main() -> None:
    with workspace("smoke"):
        command_cost([*DRBENCH, "run", "train@tiny/seed42"])
        folders = {images: add_clinic(f"clinic-{images}", images) for images in SIZES}
        stage("validate")
        for images, folder in folders.items():
            print(f"prepare, {images:,} images: {stage('prepare', f'clinic-{images}')}")
            cost = command_cost([*DRBENCH, "predict", "tiny/seed42", folder, "--out", "grades.csv"])
            print(f"drbench predict, {images:,} images: {cost}", flush=True)


if __name__ == "__main__":
    main()
