"""Throwaway workspaces: the published recipes without pretrained weights, on synthetic files."""

import contextlib
import itertools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from bench.config.cohorts import SyntheticClinic
from bench.config.workspace import create_workspace
from bench.datasets.synthetic.cameras import choose_camera
from bench.datasets.synthetic.clinic import write_clinic
from bench.datasets.synthetic.lesions import scatter_lesions
from bench.datasets.synthetic.retina import paint_retina
from bench.imaging.decode import Pixels
from benchmarks.timing import Cost, command_cost
from tests.workspaces import editing_params

DRBENCH = [sys.executable, "-m", "bench"]
FULL_SIZE = 4288
TRAINING_PER_VALIDATION = 8  # as in APTOS

_DISTINCT = 16  # photographs, each filed under many names


def stage(*words: str, cores: int | None = None) -> Cost:
    return command_cost([*DRBENCH, "stage", *words], cores=cores)


def script(name: str, *words: object) -> list[object]:
    return [sys.executable, Path(__file__).parent / name, *words]


@contextlib.contextmanager
def workspace(study: str) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        create_workspace(Path(), study)
        yield


@contextlib.contextmanager
def clinic_study(folder: Path, runs: dict[str, dict[str, Any]]) -> Iterator[None]:
    """One clinic, and these runs of the published recipes with these changes."""
    with workspace("published"):
        with editing_params() as params:
            params |= {"probes": {}, "reproductions": {}}
            params["datasets"] = {"clinic": {"reader": "table", "path": str(folder)}}
            params["cohorts"] = {
                "train": {"dataset": "clinic", "parts": ["train"], "role": "train"},
                "val": {"dataset": "clinic", "parts": ["val"], "role": "validation"},
            }
            if (folder / "masks").exists():
                params["cohorts"]["masked"] = params["cohorts"]["train"] | {"masks": True}
            for kind, listed, data in (
                ("variants", "runs", {"train_on": "train", "validate_on": "val", "probes": []}),
                ("segmenters", "segmenter_runs", {"train_on": "masked"}),
            ):
                names = {run: name for run in runs if (name := run.split("/")[0]) in params[kind]}
                params[listed]["live"] = [*names]
                params[kind] = {
                    name: _from_scratch(params[kind][name]) | data | {"cohorts": []} | runs[run]
                    for run, name in names.items()
                }
        stage("validate")
        yield


def _from_scratch(recipe: dict[str, Any]) -> dict[str, Any]:
    ((kind, settings),) = recipe["model"].items()
    downloads = kind in ("timm", "unet")
    return recipe | {"model": {kind: settings | {"pretrained": False}}} if downloads else recipe


def photograph(width: int, rng: np.random.Generator) -> Pixels:
    """At full size it is framed as IDRiD is, and has a sensor's noise for JPEG to encode."""
    side = min(width, 512)
    retina, _ = paint_retina(side, True, scatter_lesions(3, rng), rng)
    image = choose_camera("away", False, rng).photograph(retina, rng)
    if width == FULL_SIZE:
        image = np.pad(cv2.resize(image, (3520, 3520))[336:-336], ((0, 0), (384, 384), (0, 0)))
        image = cv2.add(image, rng.integers(4, size=image.shape, dtype=np.uint8) * (image > 0))
    return image


def jpeg_clinic(scratch: Path, width: int, images: int) -> Path:
    """That many photographs, one in nine of them for validation."""
    if not (originals := scratch / f"{width}px").exists():
        originals.mkdir()
        for number in range(_DISTINCT):
            pixels = photograph(width, np.random.default_rng([width, number]))[..., ::-1]
            cv2.imwrite(originals / f"{number}.jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 90])
    folder, rows = Path(tempfile.mkdtemp(dir=scratch)), ["image,grade,part\n"]
    (folder / "images").mkdir()
    for number, original in zip(range(images), itertools.cycle(sorted(originals.iterdir()))):
        (folder / "images" / f"{number}.jpg").hardlink_to(original)
        part = "train" if number % (TRAINING_PER_VALIDATION + 1) else "val"
        rows.append(f"{number},{number % 5},{part}\n")
    (folder / "labels.csv").write_text("".join(rows))
    return folder


def painted_clinic(scratch: Path, size: int, training: int, validation: int) -> Path:
    """That many patients, whose grades can be learnt and whose lesions have masks."""
    folder, patients = Path(tempfile.mkdtemp(dir=scratch)), {"train": training, "val": validation}
    write_clinic(folder, SyntheticClinic(camera="home", seed=7, size=size, patients=patients))
    return folder
