"""The pipeline as users run it, through DVC."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from tests.workspaces import ENVIRONMENT, commit, contents, dvc, editing_params, run_stages


def test_a_finished_study_is_up_to_date(finished_smoke):
    assert "up to date" in dvc(finished_smoke, "status")


def test_a_clone_without_weights_trains_only_a_new_variant(workspace, tmp_path):
    with editing_params() as params:
        params["runs"] = {"live": [], "recorded": params["runs"]["live"]}
        params["segmenter_runs"] = {"live": [], "recorded": params["segmenter_runs"]["live"]}
    commit(workspace)
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", workspace, clone], check=True)
    with editing_params(clone) as params:
        params["variants"]["mine"] = params["variants"]["tiny"] | {"epochs": 1}
        params["runs"]["live"] = ["mine/seed1"]

    ran = re.findall(r"Running stage '(.*)'", dvc(clone, "repro"))
    trained = [stage for stage in ran if stage.startswith(("train", "predict", "segment"))]
    assert trained == ["train@mine/seed1", "predict@mine/seed1"]
    after = contents(clone / "results")
    changed = {name for name, content in contents("results").items() if after[name] != content}
    assert changed == {"comparison.json", "summary.json"}

    rows = [row for row in dvc(clone, "metrics", "diff", "--md").splitlines()[2:] if row]
    assert len(rows) == 7
    assert all("variants.mine." in row for row in rows)


def test_a_killed_run_resumes_to_the_same_predictions(workspace):
    with editing_params() as params:
        params["variants"]["tiny"]["epochs"] = 12
    run_stages("validate", "plan")
    unbroken = shutil.copytree(workspace, workspace.with_name("unbroken"))
    targets = "--single-item", "train@tiny/seed42", "predict@tiny/seed42"
    dvc(unbroken, "repro", *targets)

    repro = [sys.executable, "-m", "dvc", "repro", *targets]
    with subprocess.Popen(repro, env=ENVIRONMENT, start_new_session=True) as process:
        while process.poll() is None and not any(workspace.glob("build/checkpoints/*/*/[!.]*")):
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGKILL)
    assert not (workspace / "models/tiny/seed42/weights.safetensors").exists()

    resumed = subprocess.run(repro, env=ENVIRONMENT, capture_output=True, text=True, check=True)
    assert "Resuming after epoch" in resumed.stderr
    predictions = "results/predictions/tiny/seed42/away.csv"
    assert (workspace / predictions).read_bytes() == (unbroken / predictions).read_bytes()


def test_weights_go_to_a_remote_and_come_back(workspace, tmp_path):
    weights = contents("models")
    dvc(workspace, "remote", "add", "--default", "store", str(tmp_path / "store"))
    dvc(workspace, "push")
    stored = contents(tmp_path / "store").values()
    assert next(Path("data/synthetic/away/images").iterdir()).read_bytes() not in stored
    for folder in ("models", ".dvc/cache"):
        shutil.rmtree(folder)
    dvc(workspace, "pull")
    assert contents("models") == weights


def test_a_training_that_dvc_never_recorded_is_not_repeated(workspace, capsys):
    run_stages("train")
    weights = contents("models/tiny")["seed42/weights.safetensors"]
    shutil.rmtree("models/tiny")
    capsys.readouterr()
    run_stages("train")
    assert "Epoch 1/" not in capsys.readouterr().err
    assert contents("models/tiny")["seed42/weights.safetensors"] == weights
    run_stages("predict")
    assert not contents("build/checkpoints")
