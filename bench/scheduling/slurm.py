"""A stage that submits itself as a Slurm job and waits, so that DVC sees an ordinary command."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import submitit
from submitit.core.utils import FailedJobError

from bench import layout
from bench.config.base import Settings
from bench.console import say
from bench.errors import InputError, refuse
from bench.files import digest
from bench.stages.names import READ_WHOLE_DATASETS, RUN_NETWORKS, SBATCH_VARIABLE, Stage

_DEFAULTS = {"cpus-per-task": "8", "mem": "32G", "time": "8:00:00"}
_GPU_DEFAULTS = {"gpus-per-node": "1"}
# A stage is one process, and is found again by its name and its files.
_OURS = ("array", "clusters", "dependency", "error", "job-name", "nodes", "ntasks", "output")
_OTHERWISE_NAMED = {"mem": "SBATCH_MEM_PER_NODE", "time": "SBATCH_TIMELIMIT"}

_ATTEMPTS = 10
_CUT_SHORT = {"BOOT_FAIL", "FAILED", "NODE_FAIL", "PREEMPTED", "TIMEOUT", "GONE"}
_ENDED = {*_CUT_SHORT, "CANCELLED", "COMPLETED", "DEADLINE", "OUT_OF_MEMORY"}
_NEVER_STARTS = {"PartitionConfig", "PartitionTimeLimit", "QOSMaxWallDurationPerJobLimit"}
_LONGEST_POLL_SECONDS = 30
_SHARED_DISK_LAG_SECONDS = 15


class Sbatch(Settings):
    """Options for sbatch, by their long names."""

    for_all: dict[str, str]
    for_networks: dict[str, str]

    @classmethod
    def asked(cls, for_all: Mapping[str, str], for_networks: Mapping[str, str]) -> "Sbatch":
        if not shutil.which("sbatch"):
            raise InputError("sbatch is not on the path; run this on a cluster's login node")
        asked = [(name, f"{name}={x}") for name, x in [*for_all.items(), *for_networks.items()]]
        refuse(
            "Write these as NAME=VALUE with sbatch's long name, and leave out what drbench sets "
            f"({', '.join(_OURS)})",
            [x for name, x in asked if name in _OURS or not re.fullmatch(r"[a-z][a-z-]+=.*", x)],
        )
        names_gpus = any(re.match("gpus|gres=.*gpu", x) for _, x in asked)
        return cls(
            for_all={**_DEFAULTS, **for_all},
            for_networks={**({} if names_gpus else _GPU_DEFAULTS), **for_networks},
        )

    def as_environment(self) -> dict[str, str]:
        return {SBATCH_VARIABLE: self.model_dump_json()}

    def for_stage(self, stage: Stage) -> dict[str, str]:
        """An empty value takes an option away."""
        options = self.for_all | (self.for_networks if stage in RUN_NETWORKS else {})
        return {name: value for name, value in options.items() if value}


def run_as_job(stage: Stage, item: str | None) -> None:
    """A job that is cut short is submitted again, and goes on from its last checkpoint."""
    if stage not in RUN_NETWORKS | READ_WHOLE_DATASETS:
        stage.run(item)  # quicker than a queue
        return
    options = Sbatch.model_validate_json(os.environ[SBATCH_VARIABLE]).for_stage(stage)
    _drop_overriding_variables(options)
    name = f"{stage}@{item or 'all'}-{digest(str(Path.cwd()))[:6]}"
    for _ in range(_ATTEMPTS):
        _cancel(name)  # one that a killed `drbench run` left behind
        try:
            job = _submit(name, options, stage, item)
            say(f"Submitted job {job.job_id}, which writes to {job.paths.stdout}")
            state = _wait(job, name)
        except BaseException:
            _cancel(name)
            raise
        print(job.stdout() or "", file=sys.stderr)
        if _has_result(job):
            _raise_its_error(job)
            return
        if state not in _CUT_SHORT:
            raise InputError(f"Slurm job {job.job_id} ended as {state}")
        say(f"Job {job.job_id} was cut short ({state})")
    raise InputError(
        f"{_ATTEMPTS} Slurm jobs in a row were cut short; give them more time, and check that "
        "the nodes see this workspace and this Python"
    )


def _drop_overriding_variables(options: Mapping[str, str]) -> None:
    """Those that would hide our jobs or beat our options, and any of a job that this runs in."""
    ours = [x.upper().replace("-", "_") for x in options]
    dropped = ["SQUEUE_.*", "SCANCEL_.*", *(f"SBATCH_{x}" for x in (*ours, "JOB_NAME"))]
    dropped += [variable for x, variable in _OTHERWISE_NAMED.items() if x in options]
    if "SLURM_JOB_ID" in os.environ:
        dropped.append("SLURM_(?!CONF).*")
    for name in [x for x in os.environ if re.fullmatch("|".join(dropped), x)]:
        del os.environ[name]


def _submit(name: str, options: Mapping[str, str], stage: Stage, item: str | None) -> Any:
    executor = submitit.SlurmExecutor(layout.LOGS / "slurm")
    executor.update_parameters(
        job_name=name,
        dependency="singleton",
        time=None,
        wckey=None,
        use_srun=False,
        stderr_to_stdout=True,
        additional_parameters=dict(options),
    )
    try:
        return executor.submit(_on_the_node, stage, item)
    except FailedJobError as error:
        raise InputError(f"Slurm refused the job: {str(error).strip()}") from error


def _cancel(name: str) -> None:
    subprocess.run(["scancel", f"--user={os.getuid()}", f"--name={name}"], check=False)


def _on_the_node(stage: Stage, item: str | None) -> str | None:
    """Returns what is wrong with the input, if anything is."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # submitit ignores it, and would outlive scancel
    try:
        stage.run(item)
    except (InputError, OSError) as error:
        return str(error)
    return None


def _wait(job: Any, name: str) -> str:
    """The state in which it ends. submitit would ask sacct, which not every cluster has."""
    command = ["squeue", "--noheader", "--all", "--states=all", "--format=%i|%T|%r"]
    started = time.monotonic()
    while True:
        time.sleep(min(1 + (time.monotonic() - started) / 20, _LONGEST_POLL_SECONDS))
        answer = subprocess.run([*command, f"--name={name}"], capture_output=True, text=True)
        rows = (line.split("|", 2) for line in answer.stdout.splitlines())
        state, reason = next((x[1:] for x in rows if x[0] == job.job_id), ("GONE", ""))
        if state == "PENDING" and reason in _NEVER_STARTS:
            raise InputError(f"Slurm would never start the job ({reason}); ask for less")
        # A controller that does not answer says nothing about the job.
        if answer.returncode == 0 and state in _ENDED:
            break
    deadline = time.monotonic() + _SHARED_DISK_LAG_SECONDS * (state in ("COMPLETED", "GONE"))
    while not _has_result(job) and time.monotonic() < deadline:
        time.sleep(1)
    return state


def _has_result(job: Any) -> bool:
    result: Path = job.paths.result_pickle
    return result in result.parent.iterdir()  # listing the folder refreshes an NFS client's view


def _raise_its_error(job: Any) -> None:
    try:
        problem = job.result()
    except FailedJobError as error:
        raise InputError(f"Slurm job {job.job_id} crashed, as its log shows") from error
    if problem:
        raise InputError(problem)
