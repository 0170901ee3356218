import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from tests.scheduling.cluster import NODES, running_cluster
from tests.workspaces import ENVIRONMENT, dvc, editing_params, timeless_results, wait_until

pytestmark = pytest.mark.slurm

RUN = "tiny/seed42"
USERS_OWN = {"SQUEUE_PARTITION": "another", "SBATCH_TIMELIMIT": "9-0"}  # neither may get in the way


@pytest.fixture
def cluster():
    with running_cluster() as cluster:
        yield cluster


@contextmanager
def drbench_run(cluster, *words):
    with subprocess.Popen(
        [sys.executable, "-m", "bench", "run", "--slurm", *words],
        env=ENVIRONMENT | cluster.environment | USERS_OWN,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def process_of(job):
    """The Python of a job on one of our nodes."""
    return next(x for x in psutil.process_iter() if runs_job(x, job))


def runs_job(process, job):
    try:
        here = process.cwd() == str(Path.cwd()) and "submitit.core._submit" in process.cmdline()
        return here and process.environ()["SLURM_JOB_ID"] == job
    except psutil.Error:
        return False


def wait_for_a_checkpoint(cluster, process):
    folder = Path("build/checkpoints", RUN)
    wait_until(lambda: process.poll() is not None or any(folder.glob("[!.]*")), 600)
    assert process.poll() is None, process.stderr.read()
    return next(job for job, name, *_ in cluster.jobs("running") if f"train@{RUN}" in name)


def only_tiny(**changes):
    with editing_params() as params:
        params["variants"]["tiny"] |= changes
        params["runs"]["live"], params["segmenter_runs"]["live"] = [RUN], []
        params["reproductions"] = {}
        del params["variants"]["tiny-fused"]


def test_a_study_on_two_nodes_survives_a_killed_job(cluster, new_workspace, tmp_path):
    with editing_params() as params:
        params["variants"]["tiny"]["epochs"] = 60
    serial = shutil.copytree(new_workspace, tmp_path / "serial")
    with drbench_run(cluster) as process:
        process_of(wait_for_a_checkpoint(cluster, process)).kill()
        messages = process.communicate()[1]
    assert process.returncode == 0, messages
    log = Path(f"build/logs/train@{RUN}.log").read_text()
    assert "was cut short (FAILED)" in log
    assert "Resuming after epoch" in log
    assert "up to date" in dvc(new_workspace, "status")
    dvc(serial, "repro")
    assert timeless_results(new_workspace) == timeless_results(serial)

    jobs = cluster.jobs()
    assert {node for *_, node, _ in jobs} == set(NODES)
    assert {(name.partition("@")[0], "gpu" in gpus) for _, name, *_, gpus in jobs} == {
        *((stage, False) for stage in ("prepare", "audit")),
        *((stage, True) for stage in ("train-segmenter", "segment", "train", "predict")),
    }


def test_a_requeued_job_resumes_and_ctrl_c_cancels_it(cluster, new_workspace):
    only_tiny(epochs=100_000)
    with drbench_run(cluster, f"train@{RUN}") as process:
        job = wait_for_a_checkpoint(cluster, process)
        cluster.ask("scontrol", "requeue", job)  # as pre-emption does

        def resumed():
            """As the same job, or as a new one if Slurm reported the old one's death first."""
            cluster.ask("scontrol", "update", f"job={job}", "StartTime=now")
            logs = Path("build/logs/slurm").glob("*.out")
            return any("Resuming after epoch" in log.read_text() for log in logs)

        wait_until(resumed)
        os.kill(process.pid, signal.SIGINT)
        assert "Interrupted" in process.communicate()[1]
    wait_until(lambda: not cluster.jobs("pending,running,completing"), 15)
    assert cluster.jobs()[-1][2] == "CANCELLED"


def test_a_refused_job_and_bad_input_on_a_node_name_their_causes(cluster, new_workspace):
    only_tiny(optimiser={"adam": {"learning_rate": 1e30}})
    for words, cause in [
        (["--gpu-sbatch", "partition=none"], "invalid partition"),
        (["--gpu-sbatch", "time=2-0"], "never start the job (PartitionTimeLimit)"),
        ([], "the loss is no longer finite"),
    ]:
        with drbench_run(cluster, f"train@{RUN}", *words) as process:
            assert cause in process.communicate()[1]
        assert process.returncode == 1
    states = [state for _, name, state, *_ in cluster.jobs() if name.startswith("train@")]
    assert states == ["CANCELLED", "COMPLETED"]
