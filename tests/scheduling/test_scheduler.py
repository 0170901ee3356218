"""`drbench run` on small pipelines of shell commands, and on the smoke study."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import torch
from ruamel.yaml import YAML

from bench.errors import InputError
from bench.scheduling.graph import stages_to_offer
from bench.scheduling.scheduler import run_study
from bench.scheduling.slots import Slots
from bench.scheduling.slurm import Sbatch
from bench.stages.names import Stage
from tests.workspaces import ENVIRONMENT, drbench, dvc, timeless_results, wait_until


@pytest.fixture
def two_gpus(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5,7")


def write_pipeline(train, runs):
    """Each run's train and predict, and then one summary."""

    def stage(command, needs, out):
        return {"cmd": f"{command} > {out}", "deps": needs, "outs": [{out: {"cache": False}}]}

    stages = {
        "train": {"foreach": runs, "do": stage(train, [], "${item}.model")},
        "predict": {"foreach": runs, "do": stage("date", ["${item}.model"], "${item}.csv")},
        "summarise": stage("date", [f"{run}.csv" for run in runs], "summary"),
    }
    YAML().dump({"stages": stages}, Path("dvc.yaml"))


def test_stages_run_side_by_side_one_to_a_gpu(new_workspace, two_gpus):
    # Each holds its GPU's folder until both GPUs have been at work.
    gpu = "$CUDA_VISIBLE_DEVICES"
    both = "timeout 60 sh -c 'until [ -e used5 -a -e used7 ]; do sleep 0.1; done'"
    write_pipeline(f"mkdir {gpu} && touch used{gpu} && {both} && rmdir {gpu} && date", [*"abc"])
    run_study((), None, None)
    assert Path("summary").exists()
    assert "up to date" in dvc(new_workspace, "status")
    assert not stages_to_offer(())

    Path("b.model").unlink()
    assert set(stages_to_offer(())) == {"train@b", "predict@b", "summarise"}
    assert set(stages_to_offer(["predict@b"])) == {"train@b", "predict@b"}
    with pytest.raises(InputError, match="no-such-stage"):
        stages_to_offer(["no-such-stage"])


def test_a_failure_stops_only_what_depends_on_it(new_workspace):
    write_pipeline("[ ${item} = b ] || { echo 'Error: no luck'; exit 1; }; date", [*"ab"])
    message = r"2 that depend on them .*\n  train@a: no luck. Its log is build/logs/train@a.log$"
    with pytest.raises(InputError, match=message):
        run_study((), None, None)
    assert "no luck" in Path("build/logs/train@a.log").read_text()
    assert [Path(x).exists() for x in ("a.csv", "b.csv", "summary")] == [False, True, False]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_no_stage_outlives_an_interruption(new_workspace, number):
    write_pipeline("echo $$ > ${item}.pid; exec sleep 600", [*"ab"])
    words = [sys.executable, "-m", "bench", "run", "--jobs", "2"]
    with subprocess.Popen(words, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: Path("a.model").exists() and Path("b.model").exists())
        process.send_signal(number)
        assert "Interrupted" in process.communicate()[1]
    assert process.returncode == 130
    assert not any(psutil.pid_exists(int(Path(f"{x}.pid").read_text())) for x in "ab")


def test_it_leaves_the_results_of_dvc_repro(workspace, finished_smoke):
    for folder in ("models/tiny", "results/predictions/tiny", "results/metrics", ".dvc/cache"):
        shutil.rmtree(folder)
    done = drbench(workspace, "run")
    assert done.returncode == 0, done.stderr
    assert "Epoch 2/2" in Path("build/logs/train@tiny/seed42.log").read_text()
    assert timeless_results(workspace) == timeless_results(finished_smoke)
    assert "up to date" in dvc(workspace, "status")


def test_more_jobs_than_gpus_take_them_in_turn(two_gpus):
    slots = Slots.on_this_host(3).for_networks
    assert [slot["CUDA_VISIBLE_DEVICES"] for slot in slots] == ["5", "7", "5"]


def test_sbatch_options(monkeypatch):
    monkeypatch.setattr(shutil, "which", str)
    asked = Sbatch.asked({"mem": "", "partition": "cpu"}, {"partition": "gpu", "gres": "gpu:a:1"})
    shared = {"cpus-per-task": "8", "time": "8:00:00"}
    assert asked.for_stage(Stage.PREPARE) == shared | {"partition": "cpu"}
    assert asked.for_stage(Stage.TRAIN) == shared | {"partition": "gpu", "gres": "gpu:a:1"}
    assert "gpus-per-node" in Sbatch.asked({"gres": "scratch:5"}, {}).for_stage(Stage.TRAIN)
    for wrong in ({"comment": "a\nreboot"}, {"-p": "gpu"}, {"job-name": "mine"}):
        with pytest.raises(InputError, match="sbatch's long name"):
            Sbatch.asked(wrong, {})
