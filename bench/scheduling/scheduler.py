"""Starting one `dvc repro` for each stage, as soon as it has its inputs and a slot.

DVC alone decides whether a stage runs, and DVC alone writes dvc.lock.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import networkx

from bench import layout
from bench.console import say
from bench.errors import refuse
from bench.scheduling.graph import stages_to_offer, while_none_writes_the_lock_file
from bench.scheduling.slots import Slot, Slots
from bench.scheduling.slurm import Sbatch

_POLL_SECONDS = 0.05
_ERROR_LEAD = "Error: "  # as the command line prints an InputError


def run_study(targets: Sequence[str], jobs: int | None, sbatch: Sbatch | None) -> None:
    if not (stages := stages_to_offer(targets)):
        say("Everything is up to date")
        return
    say(f"Up to {len(stages):,} stages to run, with their logs in {layout.LOGS}")
    schedule(stages, Slots.on_slurm(jobs, sbatch) if sbatch else Slots.on_this_host(jobs))


def schedule(waiting: networkx.DiGraph, slots: Slots) -> None:
    """Takes each stage out of the graph as it ends."""
    running: dict[str, _Repro] = {}
    failures, stopped = [], 0
    with _interrupting(running):
        while waiting:
            for stage, needs in waiting.in_degree:
                if not needs and stage not in running and slots.free_for(stage):
                    running[stage] = _Repro.start(stage, slots.free_for(stage).pop(0))
            time.sleep(_POLL_SECONDS)
            for stage in [x for x in running if running[x].process.poll() is not None]:
                ended = running.pop(stage)
                slots.free_for(stage).append(ended.slot)
                if ended.process.returncode:
                    failures.append(f"{stage}: {ended.cause()}. Its log is {ended.log}")
                    say(f"Failed: {failures[-1]}")
                    dependents = networkx.descendants(waiting, stage)
                    waiting.remove_nodes_from(dependents)
                    stopped += len(dependents)
                else:
                    took = timedelta(seconds=round(time.monotonic() - ended.started))
                    say(f"Finished {stage} in {took}; {len(waiting) - 1:,} to go")
                waiting.remove_node(stage)
    refuse(f"These stages failed, and the {stopped:,} that depend on them did not run", failures)


@dataclass(frozen=True)
class _Repro:
    process: "subprocess.Popen[bytes]"
    slot: Slot
    log: Path
    started: float

    @classmethod
    def start(cls, stage: str, slot: Slot) -> "_Repro":
        log = layout.LOGS / f"{stage}.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        # dvc.yaml calls `python`, which must be this one even if its environment is not active.
        path = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])}
        gpu = slot.get("CUDA_VISIBLE_DEVICES")
        say(f"Starting {stage}" + (f" on GPU {gpu}" if gpu else ""))
        with log.open("wb") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", "dvc", "--wait-for-lock", "repro", "--single-item", stage],
                env={**os.environ, **path, **slot},
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # so that it hears of Ctrl-C once, from here
            )
        return cls(process, slot, log, time.monotonic())

    def cause(self) -> str:
        """The first line of drbench's own error, or else of DVC's."""
        lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
        errors = (x for x in lines if x.lower().startswith(_ERROR_LEAD.lower()))
        return next(errors, f"{_ERROR_LEAD}it was killed")[len(_ERROR_LEAD) :].rstrip(":.")


@contextmanager
def _interrupting(running: Mapping[str, _Repro]) -> Iterator[None]:
    """However the block ends, no stage outlives it. A hang-up counts as Ctrl-C, unless ignored."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    before = {x: signal.signal(x, signal.default_int_handler) for x in numbers}
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        if alive := [x.process for x in running.values() if x.process.poll() is None]:
            with while_none_writes_the_lock_file():
                for process in alive:
                    os.killpg(process.pid, signal.SIGINT)
        for number, handler in before.items():
            signal.signal(number, handler)
        for process in alive:
            process.wait()
