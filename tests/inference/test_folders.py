"""`drbench predict`."""

import csv
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from bench.errors import InputError
from bench.inference.folders import predict_folder
from bench.results.predictions import COLUMNS
from bench.results.segmentations import predicted_masks_path, read_predicted_mask
from tests.samples import photograph
from tests.workspaces import contents, drbench, editing_params, read_json, run_stages

IMAGES = Path("data/synthetic/away/images")
OWN_MODEL = """
from pathlib import Path
from torch import nn

Path("imported").touch()

def build(width):
    pooled = nn.Conv2d(3, width, 8, 8), nn.AdaptiveAvgPool2d(1), nn.Flatten()
    return nn.Sequential(*pooled, nn.Linear(width, 5))
"""


def rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return {row["image"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("run", ["tiny/seed42", "tiny-fused/seed42"])
def test_a_runs_folder_alone_gives_the_pipelines_predictions(
    finished_smoke, tmp_path, monkeypatch, run
):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(finished_smoke / "models" / run, "run")
    predict_folder(Path("run"), finished_smoke / IMAGES, Path("out.csv"), Path("heat"))
    ours, theirs = rows("out.csv"), rows(finished_smoke / f"results/predictions/{run}/away.csv")
    assert {image: {x: row[x] for x in COLUMNS} for image, row in ours.items()} == theirs
    if "fused" in run:
        found = read_json(
            finished_smoke / "results/segmentations/tiny-unet/seed42/features/away.json"
        )
        assert [float(row["HE_regions"]) for row in ours.values()] == found["features"][
            "HE_regions"
        ]
    panels = 3 if "fused" in run else 2
    assert Image.open("heat/synthetic-0004-left.grad-cam.jpg").size == (512 * panels, 512)


def test_photographs_as_people_save_them(finished_smoke, tmp_path):
    folder, eye = tmp_path / "Clínica Norte", Image.fromarray(photograph(0, 128))
    (folder / "__MACOSX").mkdir(parents=True)
    upright = Image.Exif()
    upright[0x0112] = 6
    eye.save(folder / "plain.png")
    eye.convert("RGBA").save(folder / "alpha.TIF")
    eye.rotate(90).save(folder / "=turned.png", exif=upright)
    cv2.imwrite(str(folder / "deep.png"), np.asarray(eye)[..., ::-1].astype(np.uint16) * 257)
    eye.convert("L").save(folder / "grey é.jpg")
    eye.crop((40, 40, 90, 90)).save(folder / "borderless.png")
    Image.new("RGB", (50, 40)).save(folder / "black.png")
    eye.resize((1, 1)).save(folder / "tiny.png")
    (folder / "cut.jpg").write_bytes((folder / "grey é.jpg").read_bytes()[:-300])
    for clutter in ("Thumbs.db", "__MACOSX/._plain.png"):
        (folder / clutter).touch()

    before = contents(folder)
    with pytest.raises(InputError, match=r"1 of the 9 .*\n  .*cut.jpg is damaged"):
        predict_folder(finished_smoke / "models/tiny-fused/seed42", folder, tmp_path / "out.csv")
    found = rows(tmp_path / "out.csv")
    for same in ("alpha", "'=turned", "deep"):
        assert float(found[same]["score"]) == pytest.approx(
            float(found["plain"]["score"]), abs=1e-4
        )
    assert (found["cut"]["predicted"], found["cut"]["refer"]) == ("ungradable", "1")
    assert all("no field of view" in found[x]["flags"] for x in ("borderless", "black", "tiny"))
    assert found["grey é"]["predicted"].isdigit()
    assert contents(folder) == before


def test_a_segmenter_writes_the_pipelines_masks_and_overlays(workspace):
    for _ in ("once", "again"):
        predict_folder(Path("tiny-unet/seed42"), IMAGES, Path("found"))
    image = max(found := rows("found/lesions.csv"), key=lambda x: float(found[x]["HE_area"]))
    stored = predicted_masks_path(
        Path("results/segmentations/tiny-unet/seed42"), "away-lesions", image
    )
    mask = np.asarray(Image.open(f"found/masks/HE/{image}.png"))
    assert mask.any()
    assert np.array_equal(mask, read_predicted_mask(stored, "HE"))
    assert Image.open(f"found/overlays/{image}.jpg").size == (128, 128)


@pytest.mark.parametrize(
    ("run", "out", "message"),
    [
        ("tiny/seed42", "data/synthetic/away/labels.csv", "holds something else"),
        ("tiny-unet/seed42", "data/synthetic/away", "holds something else"),
        ("tiny-unet/seed42", IMAGES / "masks", "among the photographs"),
        ("tiny/seed7", "out.csv", "not a trained run"),
    ],
)
def test_nothing_of_the_users_is_written_over(workspace, run, out, message):
    before = contents("data/synthetic")
    with pytest.raises(InputError, match=message):
        predict_folder(Path(run), IMAGES, Path(out))
    assert contents("data/synthetic") == before


def test_a_users_module_trains_retrains_when_edited_and_runs_elsewhere_only_if_trusted(
    workspace, tmp_path, monkeypatch
):
    Path("custom/mine.py").write_text(OWN_MODEL)
    monkeypatch.syspath_prepend(workspace)
    with editing_params() as params:
        params["variants"]["tiny"]["model"] = {
            "custom": {"factory": "custom.mine:build", "arguments": {"width": 4}}
        }
        params["runs"]["live"] = ["tiny/seed1"]
    run_stages("validate", "plan", "train", "predict")
    job = read_json("build/runs/tiny/seed1/train.json")
    Path("custom/mine.py").write_text(OWN_MODEL + "# edited\n")
    run_stages("plan")
    assert read_json("build/runs/tiny/seed1/train.json") != job

    elsewhere = shutil.copytree("models/tiny/seed1", tmp_path / "elsewhere/run").parent
    with pytest.raises(InputError, match="--trust-code"):
        predict_folder(elsewhere / "run", IMAGES, elsewhere / "out.csv")
    done = drbench(
        elsewhere, "predict", "run", workspace / IMAGES, "--out", "out.csv", "--trust-code"
    )
    assert done.returncode == 0, done.stderr
    assert (elsewhere / "imported").exists()
    theirs = rows("results/predictions/tiny/seed1/away.csv")
    assert [x["score"] for x in rows(elsewhere / "out.csv").values()] == [
        x["score"] for x in theirs.values()
    ]
