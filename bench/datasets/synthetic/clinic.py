"""A synthetic clinic on disk, in the layout of anyone's own dataset."""

import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from bench.config.cohorts import SyntheticClinic
from bench.console import progress
from bench.datasets.manifest import Label
from bench.datasets.synthetic.cameras import choose_camera
from bench.datasets.synthetic.lesions import grade_of, scatter_lesions
from bench.datasets.synthetic.retina import paint_retina
from bench.files import write_text
from bench.lesions import LESIONS

_STAGE_SHARES = (0.42, 0.14, 0.22, 0.12, 0.10)
_COPIES = 3


def write_clinic(folder: Path, clinic: SyntheticClinic) -> None:
    """Write images/, masks/KIND/ and labels.csv."""
    for subfolder in ("images", *(f"masks/{kind}" for kind in LESIONS)):
        (folder / subfolder).mkdir(parents=True, exist_ok=True)
    parts = [part for part, patients in clinic.patients.items() for _ in range(patients)]
    labels = [
        label
        for number, part in enumerate(progress(parts, f"Painting {folder.name}"))
        for label in _write_patient(folder, clinic, number, part)
    ]
    labels += [_write_copy(folder, label, parts[-1]) for label in labels[: 2 * _COPIES : 2]]
    rows = [f"{label.image},{label.grade},{label.patient},{label.part}\n" for label in labels]
    write_text(folder / "labels.csv", "".join(["image,grade,patient,part\n", *rows]))


def _write_patient(folder: Path, clinic: SyntheticClinic, number: int, part: str) -> list[Label]:
    rng = np.random.default_rng([clinic.seed, number])
    patient = f"synthetic-{number:04}"
    stage = int(rng.choice(len(_STAGE_SHARES), p=_STAGE_SHARES))
    camera = choose_camera(clinic.camera, stage > 0, rng)
    labels = []
    # One eye may lag a stage behind the other.
    for eye, lag in zip(("left", "right"), rng.permutation([0, rng.random() < 0.25]), strict=True):
        image = f"{patient}-{eye}"
        lesions = scatter_lesions(max(0, stage - int(lag)), rng)
        retina, masks = paint_retina(clinic.size, eye == "right", lesions, rng)
        photograph = Image.fromarray(camera.photograph(retina, rng))
        photograph.save(folder / "images" / f"{image}.png", compress_level=1)
        for kind, mask in masks.items():
            Image.fromarray(camera.frame(mask)).save(folder / "masks" / kind / f"{image}.png")
        labels.append(Label(image, grade_of(lesions), part, patient))
    return labels


def _write_copy(folder: Path, original: Label, part: str) -> Label:
    """The same photograph, recompressed and filed under another patient in the last part."""
    image = f"{original.image}-copy"
    with Image.open(folder / "images" / f"{original.image}.png") as photograph:
        photograph.save(folder / "images" / f"{image}.jpg", quality=90)
    for mask in list(folder.glob(f"masks/*/{original.image}.png")):
        shutil.copyfile(mask, mask.with_stem(image))
    return Label(image, original.grade, part, patient=image)
