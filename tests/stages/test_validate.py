from functools import reduce
from pathlib import Path

import pytest

from bench.config.load import load_study
from bench.errors import InputError
from bench.stages import validate
from tests.workspaces import editing_params


def set_param(key, value):
    *parents, name = key.split(".")
    with editing_params() as params:
        reduce(dict.get, parents, params)[name] = value


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("variant", {}, "unknown key 'variant'; choose from: code, cohorts, .*variants"),
        ("variants.tiny.epoch", 3, "variants.tiny: unknown key 'epoch'; choose from: .*epochs"),
        ("variants.tiny.epochs", 0, "variants.tiny.epochs: Input should be greater than 0"),
        ("variants.tiny.loss", "focal", "unknown loss 'focal'; choose from: cross_entropy"),
        ("variants.tiny.optimiser", {"adam": {"lr": 1}}, "key 'lr'; choose from: .*learning_rate"),
        ("variants.tiny.preprocessing", ["clahe"], "clahe: clip_limit: Field required"),
        ("variants.tiny.augmentation", [{"a": 1, "b": 2}], "write one step"),
        ("variants.tiny.model", {"timm": {"backbone": "resnet19"}}, "cannot load .*'resnet19'"),
        ("variants.tiny.probes", ["blur"], "unknown probe 'blur'; choose from: no-clahe"),
        ("variants.tiny.validate_on", "away", "a cohort whose role is validation"),
        ("variants.tiny.train_on", "home-test", "a cohort whose role is train"),
        ("probes.no-clahe.without", ["clahi"], "step of tiny 'clahi'; choose from: clahe, resize"),
        ("probes.no-clahe.without", ["resize"], "must leave the images of tiny at 64 px"),
        ("cohorts.home-test.parts", ["test", "train"], "home-test and home-train share images"),
        (
            "cohorts.away.role",
            "external",
            "'in-domain-test', 'shifted-validation' or 'external-test'",
        ),
        ("datasets.away.reader", "csv", "unknown reader 'csv'; choose from: aptos, ddr"),
        ("runs.live", ["tiny/first"], "after its seed"),
        ("runs.live", ["tiny/seed1; rm x"], "must be written VARIANT/RUN"),
        ("runs.live", ["tinny/seed1"], "unknown variant 'tinny'; choose from: tiny"),
        ("runs.recorded", ["tiny/seed42"], "either live or recorded"),
        ("runs.recorded", ["tiny/seed7"], "record.json is missing; to train it, make it live"),
        ("imported", {"vendor": {"trained_on": ["hom"]}}, "unknown dataset 'hom'"),
        ("segmenters.tiny-unet.train_on", "home-train", "must be a cohort with `masks: true`"),
        ("segmenters.tiny-unet.preprocessing", [{"resize": {"size": 64}}], "must keep the size"),
        ("segmenters.tiny-unet.thresholds", [0.33], "multiples of 0.05"),
        ("variants.tiny.features", {"lesions_from": "tiny-unet/seed1"}, "unknown segmenter run"),
        (
            "variants.tiny-fused.features",
            {"lesions_from": "tiny-unet/seed42", "fit_on": "away"},
            "fit_on: choose a cohort .* `may_train: true`",
        ),
        ("variants.tiny.features", {"fit_on": "home-train"}, "fit_on needs lesions_from"),
        ("variants.tiny.features", {"least_side": 400}, "least_side and threshold_on need fit_on"),
        ("variants.tiny.drawn_lesions", 0.5, "needs the steps fit_disc and subtract_background"),
        ("cohorts.home-test.may_train", True, "may_train is for external test cohorts"),
        ("variants.tiny.ablation_of", "tiny", "ablation_of: unknown variant 'tiny'"),
        ("variants.tiny-fused.model", {"mlp": {"widths": [4]}}, "only the timm and cnn models"),
        (
            "variants.tiny.model",
            {"timm": {"backbone": "test_resnet", "weights": "a.pt"}},
            "no file a.pt",
        ),
        ("pools", {"both": {"datasets": ["home"], "parts": {"train": 0.5}}}, "add up to 1"),
        ("reproductions.third-paper", {}, "reproductions.third-paper"),
        ("code", "elsewhere", "DVC would watch elsewhere"),
        (
            "datasets.aptos",
            {"reader": "aptos", "path": "data/raw/aptos"},
            "aptos: Download it from https://www.kaggle.com/.* at data/raw/aptos",
        ),
    ],
)
def test_a_mistake_is_explained_before_any_work(new_workspace, key, value, message):
    set_param(key, value)
    with pytest.raises(InputError, match=message):
        validate.run()
    assert not Path("build").exists()


def test_a_repeated_key_is_refused(new_workspace):
    with Path("params.yaml").open("a") as params:
        params.write("title: again\n")
    with pytest.raises(InputError, match="duplicate key"):
        validate.run()


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("variants.tiny.batch_size", 4, "tiny/seed42 was made with another batch_size"),
        ("probes.no-clahe.after", ["swap_red_blue"], "another probe no-clahe"),
    ],
)
def test_a_recorded_run_must_match_its_record(workspace, key, value, message):
    set_param("runs", {"live": [], "recorded": ["tiny/seed42"]})
    set_param("variants.tiny.description", "Words are no part of a recipe.")
    validate.run()
    set_param(key, value)
    with pytest.raises(InputError, match=message):
        validate.run()


def test_a_variant_predicts_no_cohort_that_shares_images_with_one_it_borrows(new_workspace):
    set_param("cohorts.away.may_train", True)
    set_param(
        "variants.tiny-fused.features", {"lesions_from": "tiny-unet/seed42", "fit_on": "away"}
    )
    study = load_study()
    assert study.cohorts_of("tiny-fused") == ("home-val", "home-test")
    assert study.masked_cohorts_of("tiny-fused/seed42") == ()
    assert "away" in study.cohorts_of("tiny")
    set_param("variants.tiny-fused.cohorts", ["away"])
    with pytest.raises(InputError, match="leave out away, which trains it"):
        load_study()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"train_size": 32, "model": {"mlp": {"widths": [4]}}}, "cannot take 32 px images"),
        ({"ablation_of": "tiny-fused"}, "tiny/seed1 is paired with tiny-fused/seed1"),
        (
            {
                "refer_at_sensitivity": 0.9,
                "features": {
                    "lesions_from": "tiny-unet/seed42",
                    "fit_on": "home-train",
                    "threshold_on": "away",
                },
            },
            "threshold_on: choose a validation cohort",
        ),
    ],
)
def test_settings_that_do_not_fit_together_are_explained(new_workspace, changes, message):
    set_param("runs.live", ["tiny/seed1"])
    for key, value in changes.items():
        set_param(f"variants.tiny.{key}", value)
    with pytest.raises(InputError, match=message):
        validate.run()
