"""The places in which stages run side by side. Each is the environment that its stage gets."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle, islice

from bench.datasets.decoding import cores
from bench.scheduling.slurm import Sbatch
from bench.stages.names import RUN_NETWORKS

Slot = Mapping[str, str]

_MOST_OTHERS = 4  # they queue for DVC's lock, and some use every core
_SLURM_JOBS = 16


@dataclass(frozen=True)
class Slots:
    for_networks: list[Slot]
    for_others: list[Slot]

    @classmethod
    def on_this_host(cls, jobs: int | None) -> "Slots":
        """One for each GPU, or one without any. More jobs than that take the GPUs in turn."""
        gpus = _gpus()
        jobs = jobs or len(gpus) or 1
        threads = {}
        if jobs > 1 and "OMP_NUM_THREADS" not in os.environ:
            threads["OMP_NUM_THREADS"] = str(max(1, cores() // jobs))
        devices = [{"CUDA_VISIBLE_DEVICES": gpu} for gpu in gpus] or [{}]
        return cls([x | threads for x in islice(cycle(devices), jobs)], [{}] * _others())

    @classmethod
    def on_slurm(cls, jobs: int | None, sbatch: Sbatch) -> "Slots":
        slot = sbatch.as_environment()
        return cls([slot] * (jobs or _SLURM_JOBS), [slot] * _others())

    def free_for(self, stage: str) -> list[Slot]:
        """The list to take this stage's slot from, and to put it back in."""
        return self.for_networks if stage.partition("@")[0] in RUN_NETWORKS else self.for_others


def _others() -> int:
    return min(cores(), _MOST_OTHERS)


def _gpus() -> list[str]:
    import torch  # here, so that a login node never loads it

    count, visible = torch.cuda.device_count(), os.environ.get("CUDA_VISIBLE_DEVICES")
    return visible.split(",")[:count] if visible else [*map(str, range(count))]
