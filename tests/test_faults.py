"""Whatever stops a stage, no half-written output passes for finished, and a rerun completes."""

import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from bench.errors import InputError
from bench.site.pages import build_site
from bench.stages import train
from bench.training.grading import GradingTask
from tests.faults import failing_sync, fill_disk, run_stage, run_until_killed
from tests.workspaces import (
    ENVIRONMENT,
    command,
    contents,
    dvc,
    editing_params,
    invoke,
    read_json,
    run_stages,
)

RUN = "tiny/seed42"
# Each stage that writes, its item, and its outputs, which DVC deletes before it runs.
STAGES = [
    ("validate", None, ["build/study.json", "build/datasets"]),
    ("synthesise", "away", ["data/synthetic/away"]),
    ("prepare", "away", ["data/prepared/away", "data/arrays/away"]),
    ("pool", "both", ["data/pooled/both", "data/arrays/both"]),
    ("audit", None, ["results/audit"]),
    ("plan_segmenters", None, ["build/segmenter-runs"]),
    ("train_segmenter", "tiny-unet/seed42", ["models/tiny-unet"]),
    ("segment", "tiny-unet/seed42", ["results/segmentations/tiny-unet", "build/segmented"]),
    ("evaluate_lesions", "tiny-unet/seed42", ["results/lesions/tiny-unet"]),
    ("compare_segmenters", None, ["results/segmenters.json"]),
    ("plan", None, ["build/runs"]),
    ("train", RUN, ["models/tiny"]),
    ("predict", RUN, ["results/predictions/tiny"]),
    ("evaluate", RUN, ["results/metrics/tiny"]),
    ("compare", None, ["results/comparison.json"]),
    ("reproduce", "hybrid-ensemble", ["results/reproductions/hybrid-ensemble.json"]),
    ("summarise", None, ["results/summary.json"]),
    ("site", None, ["site"]),
]


def outputs(paths):
    """Without the records, which hold times, and what is plainly unfinished or only a cache."""
    found = {}
    for path in map(Path, paths):
        if path.exists() and path.name != "segmented":
            found |= contents(path) if path.is_dir() else {path.name: path.read_bytes()}
    return {
        k: v
        for k, v in found.items()
        if not re.search(r"record.json|partial|-spectrum-|pages.json", k)
    }


@pytest.mark.parametrize(("name", "item", "paths"), STAGES, ids=[x[0] for x in STAGES])
def test_a_kill_and_then_a_full_disk_in_any_stage(workspace, monkeypatch, name, item, paths):
    if name == "pool":
        with editing_params() as params:
            params["pools"] = {"both": {"datasets": ["home", "away"]}}
            params["cohorts"]["both"] = {"dataset": "both", "role": "train"}
        run_stages("validate", "prepare", "pool")
    whole = outputs(paths)
    # The fault comes while this many files are done, and the next is half written.
    done = 0 if name in ("synthesise", "site") else min(3, len(whole) - 1)

    def delete_outputs():
        assert all(whole[file] == content for file, content in outputs(paths).items())
        for path in map(Path, paths):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)

    delete_outputs()
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["bench.stages.validate", "tests.faults"])
    killed = processes.Process(target=run_until_killed, args=(name, item, done))
    killed.start()
    killed.join()
    assert killed.exitcode == -signal.SIGKILL

    delete_outputs()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", failing_sync(done, fill_disk))
        with pytest.raises(InputError, match="the disk is full"):
            run_stage(name, item)
    delete_outputs()
    run_stage(name, item)
    assert outputs(paths) == whole


def test_ctrl_c_and_a_second_run_in_the_workspace(workspace):
    with editing_params() as params:
        params["variants"]["tiny"]["epochs"] = 100_000
    dvc(workspace, "repro", "--single-item", "validate", "plan")
    repro = [sys.executable, "-m", "dvc", "repro", "--single-item", f"train@{RUN}"]
    options = {
        "env": ENVIRONMENT,
        "stderr": subprocess.PIPE,
        "text": True,
        "start_new_session": True,
    }
    # A shell's background job ignores Ctrl-C, and so would its children.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(repro, **options) as process:
        try:
            assert any(line.startswith("Epoch") for line in process.stderr)
            second = command(workspace, *repro)
        finally:
            os.killpg(process.pid, signal.SIGINT)
        printed = process.stderr.read()
    assert second.returncode != 0
    assert "is busy" in second.stderr
    assert "Interrupted" in printed
    assert "Traceback" not in printed
    assert not Path("models", RUN, "record.json").exists()
    assert any(Path("build/checkpoints", RUN).glob("*.safetensors"))


def test_running_out_of_memory_and_then_a_damaged_checkpoint(workspace, monkeypatch, capsys):
    weights = Path("models", RUN, "weights.safetensors")
    whole, validate, calls = weights.read_bytes(), GradingTask.validate, iter([True, False])

    def run_out(task, model):
        if next(calls):
            return validate(task, model)
        raise torch.OutOfMemoryError("CUDA out of memory")

    with monkeypatch.context() as patch:
        patch.setattr(GradingTask, "validate", run_out)
        with pytest.raises(InputError, match=r"ran out of memory.* batch_size"):
            train.run(RUN)
    (checkpoint,) = Path("build/checkpoints", RUN).iterdir()
    checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
    train.run(RUN)
    assert "is damaged, so training starts again" in capsys.readouterr().err
    assert weights.read_bytes() == whole

    weights.write_bytes(whole[:1000])
    assert "is damaged" in str(invoke("stage", "predict", RUN).exception)


def test_a_collapsed_run_is_flagged_and_stays_in_the_spread(workspace):
    path = Path(f"results/predictions/{RUN}/away.csv")
    images = [line.partition(",")[0] for line in path.read_text().splitlines()[1:]]
    path.write_text("image,predicted\n" + "".join(f"{image},2\n" for image in images))
    invoke("stage", "compare")
    away = read_json("results/comparison.json")["variants"]["tiny"]["cohorts"]["away"]
    assert (away["collapsed"], away["qwk"]["by_run"]["seed42"]) == (["seed42"], 0)
    build_site(Path("site"))
    assert "seed42 collapsed" in Path("site/index.html").read_text()


def test_prune_lists_what_drbench_left_and_deletes_only_when_told(workspace):
    for own in (
        "models/tiny/seed42.dvc",
        "models/mine/v1/a.pt",
        "results/predictions/old/v1/away.csv",
    ):
        Path(own).parent.mkdir(parents=True, exist_ok=True)
        Path(own).touch()
    assert invoke("prune").stdout == ""
    with editing_params() as params:
        params["runs"]["live"].remove("tiny-fused/seed42")
    Path(f"results/predictions/{RUN}/removed-clinic.csv").touch()
    before, left = contents("."), invoke("prune").stdout.split()
    folders = "models", "results/curves", "results/metrics", "results/predictions"
    expected = {f"{x}/tiny-fused/seed42" for x in folders}
    assert set(left) == expected | {f"results/predictions/{RUN}/removed-clinic.csv"}
    assert contents(".") == before
    invoke("prune", "--delete")
    assert contents(".") == {k: v for k, v in before.items() if not k.startswith(tuple(left))}
