"""The published robust recipes, shrunk to the smoke study."""

import csv
import math
import shutil
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from bench.config.load import load_study
from bench.datasets.prepared import Prepared
from bench.errors import InputError
from bench.inference.folders import predict_folder
from bench.inference.grader import TrainedGrader
from bench.results.record import Record
from bench.site.pages import build_site
from bench.stages import predict, train
from bench.stages.examples import load_examples
from bench.training.checkpoint import load_weights
from bench.training.grading import Examples
from tests.samples import photograph
from tests.workspaces import ROOT, editing_params, read_json, run_stages

PUBLISHED = load_study(ROOT / "params.yaml")
SEGMENTER = "tiny-unet/seed42"


def shrunk(name, **changes):
    recipe = PUBLISHED.variants[name].recipe.model_dump(mode="json")
    recipe["preprocessing"][0] = {"fit_disc": {"size": 64}}
    recipe["model"]["timm"] |= {"backbone": "test_resnet", "pretrained": False}
    small = {"train_size": 48, "batch_size": 8, "epochs": 2}
    return recipe | small | {"train_on": "home-train", "validate_on": "home-val"} | changes


@pytest.fixture(scope="module")
def trained(finished_smoke, tmp_path_factory):
    folder = shutil.copytree(finished_smoke, tmp_path_factory.mktemp("robust") / "workspace")
    with editing_params(folder) as params:
        params["cohorts"]["away"]["may_train"] = True
        params["reproductions"] = {}
        features = {"lesions_from": SEGMENTER, "fit_on": "away", "least_side": 60}
        params["probes"]["swapped"] = {"cohorts": ["away"], "after": ["swap_red_blue"]}
        params["variants"] |= {
            "robust": shrunk("robust", note="Chosen <b>elsewhere</b>."),
            "undrawn": shrunk("robust", drawn_lesions=0, ablation_of="robust", probes=["swapped"]),
            "staged": shrunk("robust-lesion", features=features),
        }
        params["runs"]["live"] = [f"{x}/seed42" for x in ("robust", "undrawn", "staged")]
    with chdir(folder):
        run_stages("validate", "plan_segmenters", "segment")
        run_stages("plan", "train", "predict", "evaluate", "compare")
    return folder


@pytest.fixture(autouse=True)
def inside(trained, monkeypatch):
    monkeypatch.chdir(trained)


@pytest.fixture
def own_copy(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(trained, tmp_path / "workspace"))


def rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("name", "key"), [("robust", "referral_threshold"), ("staged", "lesion_stage_threshold")]
)
def test_the_threshold_gives_its_sensitivity_on_validation_and_decides_elsewhere(name, key):
    found = read_json(f"results/metrics/{name}/seed42/home-val.json")["referable"]
    assert found["counts"]["tp"] == math.ceil(0.9 * found["cases"])
    threshold = read_json(f"models/{name}/seed42/record.json")[key]
    for row in rows(f"results/predictions/{name}/seed42/home-test.csv"):
        assert int(row["refer"]) == (sum(float(row[f"p{x}"]) for x in "234") >= threshold)


def test_cut_points_grade_the_network_and_rounding_grades_the_stage():
    fitted = read_json("models/robust/seed42/record.json")["cut_points"]
    for name, cut_points in (("robust", fitted), ("staged", [0.5, 1.5, 2.5, 3.5])):
        assert len(cut_points) == 4
        for row in rows(f"results/predictions/{name}/seed42/home-test.csv"):
            least, most = np.searchsorted(cut_points, float(row["score"]) + np.array([-1e-4, 1e-4]))
            assert least <= int(row["predicted"]) <= most


def test_the_cut_points_that_training_fits_reach_the_record_and_the_grades(own_copy, monkeypatch):
    # The shrunk model's own are rounding's, which would show nothing.
    monkeypatch.setattr("bench.training.grading.cut_points_for", lambda *_: (-3.0, -2.0, -1.0, 9.0))
    for stage in (train, predict):
        stage.run("robust/seed42")
    assert read_json("models/robust/seed42/record.json")["cut_points"] == [-3, -2, -1, 9]
    graded = rows("results/predictions/robust/seed42/home-test.csv")
    assert {row["predicted"] for row in graded} == {"3"}


@pytest.mark.parametrize("name", ["robust", "staged"])
def test_a_runs_folder_alone_gives_the_pipelines_predictions(name, tmp_path):
    run = shutil.copytree(f"models/{name}/seed42", tmp_path / "run")
    predict_folder(run, Path("data/synthetic/home/images"), tmp_path / "out.csv", tmp_path / "heat")
    ours = {row["image"]: row for row in rows(tmp_path / "out.csv")}
    for row in rows(f"results/predictions/{name}/seed42/home-test.csv"):
        same = ours[row["image"]]
        assert (same["predicted"], same["refer"]) == (row["predicted"], row["refer"])
        assert float(same["score"]) == pytest.approx(float(row["score"]), abs=1e-3)
        assert ("MA_regions" in same) == (name == "staged")
    assert len(list((tmp_path / "heat").iterdir())) == len(ours)


def test_the_lesion_stage_leaves_the_network_as_it_was():
    alone, staged = (
        load_weights(Path(f"models/{x}/seed42/weights.safetensors")) for x in ("robust", "staged")
    )
    assert all(torch.equal(x, staged[f"network.{name}"]) for name, x in alone.items())
    records = (read_json(f"models/{x}/seed42/record.json") for x in ("robust", "staged"))
    assert len({record["referral_threshold"] for record in records}) == 1
    assert staged["weights"].min() >= 0
    assert staged["weights"].any()


def test_a_borrowed_test_cohort_is_neither_predicted_nor_external():
    variants = read_json("results/comparison.json")["variants"]
    assert variants["robust"]["cohorts"]["away"]["external"]
    assert "away" in variants["staged"]["trained_on"]
    assert not Path("results/predictions/staged/seed42/away.csv").exists()


def test_an_ablation_stands_only_on_its_variants_page(tmp_path):
    comparison = read_json("results/comparison.json")
    assert "undrawn" not in str([[*comparison["variants"]], comparison["pairs"]])
    (found,) = (x for x in comparison["variants"]["robust"]["ablations"] if x["cohort"] == "away")
    whole, part = (
        read_json(f"results/metrics/{x}/seed42/away.json")["referable"]["auc"]
        for x in ("robust", "undrawn")
    )
    assert found["auc"]["change"] == pytest.approx(part - whole, abs=1e-4)
    (probe,) = found["probes"]
    swapped = read_json("results/metrics/undrawn/seed42/probes/swapped/away.json")
    assert probe["auc"]["change"] == pytest.approx(swapped["referable"]["auc"] - part, abs=1e-4)
    build_site(tmp_path / "site")
    assert "undrawn" in (tmp_path / "site/variant-robust.html").read_text(encoding="utf-8")
    assert "robust: Chosen &lt;b&gt;elsewhere" in (tmp_path / "site/index.html").read_text(
        encoding="utf-8"
    )


def test_what_trained_the_segmenter_does_not_fit_the_lesion_stage(own_copy):
    with editing_params() as params:
        params["variants"]["staged"]["features"]["fit_on"] = "home-train"
        params["runs"]["live"] = ["staged/seed42"]
    run_stages("validate", "plan")
    with pytest.raises(InputError, match="two grades among the images of home-train"):
        run_stages("train")


def test_a_photograph_too_small_for_the_segmenter_keeps_the_networks_grade(tmp_path):
    (eyes := tmp_path / "eyes").mkdir()
    for side in (59, 60):
        Image.fromarray(photograph(0, side)).save(eyes / f"{side}.png")
    for name in ("robust", "staged"):
        predict_folder(Path(f"{name}/seed42"), eyes, tmp_path / f"{name}.csv")
    alone, staged = (rows(tmp_path / f"{name}.csv") for name in ("robust", "staged"))
    assert [x["score"] == y["score"] for x, y in zip(alone, staged, strict=True)] == [True, False]
    assert [x["HE_regions"].isdigit() for x in staged] == [False, True]


def test_photographs_that_no_grader_reads_the_lesions_of_are_not_segmented(own_copy):
    with editing_params() as params:
        params["variants"]["staged"]["features"]["least_side"] = 999
        params["variants"]["tiny-fused"]["cohorts"] = ["home-val"]
    run_stages("validate", "plan_segmenters", "segment")
    folder = Path("results/segmentations", SEGMENTER, "features")
    assert read_json(folder / "home-val.json")["images"]
    assert not read_json(folder / "home-test.json")["images"]

    recipe = load_study().variants["staged"]
    for cohort in ("home-val", "home-test"):
        index = Prepared(dataset="home", cohort=cohort).index()
        features = load_examples(index, recipe.preprocessing, recipe.features).features
        np.testing.assert_array_equal(features, np.full((len(index.ids), 8), np.nan))
    ungated = recipe.features.model_copy(update={"least_side": 0})
    with pytest.raises(InputError, match=f"lacks {len(index.ids)} of the photographs"):
        load_examples(index, recipe.preprocessing, ungated)

    with editing_params() as params:
        params["variants"]["staged"]["features"]["least_side"] = 60
        params["segmenter_runs"] = {"live": [], "recorded": [SEGMENTER]}
    run_stages("validate")
    with pytest.raises(InputError, match=r"lacks \d+ of the photographs"):
        run_stages("plan")


def test_each_photograph_is_decided_by_the_lines_of_the_model_that_graded_it():
    folder = Path("models/staged/seed42")
    apart = {"referral_threshold": 0, "lesion_stage_threshold": 2, "cut_points": (-1,) * 4}
    record = Record.read(folder / "record.json").model_copy(update=apart)
    features = np.array([[np.nan] * 8, [0] * 8], np.float32)
    examples = Examples(np.zeros((2, 64, 64, 3), np.uint8), features)
    grader = TrainedGrader.load(folder, record, torch.device("cpu"))
    found = grader.grade(examples, None)
    assert found.refer.tolist() == [True, False]
    assert found.grade.tolist() == [4, round(found.score[1])]
