"""Whole studies through DVC: each kind of stage, and finding that there is nothing to do."""

import re
import sys
from collections import Counter
from itertools import pairwise

from benchmarks.timing import Cost, command_cost
from benchmarks.workspaces import DRBENCH, workspace
from tests.workspaces import editing_params

REPRO = [sys.executable, "-m", "dvc", "repro"]
CLINICS_TIMES = 10


def by_stage(cost: Cost) -> str:
    """With DVC's own work between stages."""
    spent: Counter[str] = Counter()
    for (start, line), (end, _) in pairwise([*cost.starting("Running stage"), (cost.seconds, "")]):
        spent[re.findall(r"'([a-z-]+)", line)[0]] += end - start
    return ", ".join(f"{name} {seconds:.1f} s" for name, seconds in spent.most_common())


def time_study(title: str) -> Cost:
    cost = command_cost(REPRO)
    print(f"dvc repro, {title}: {cost}\n  {by_stage(cost)}")
    print(f"  again, with nothing to do: {command_cost(REPRO)}")
    print(f"  drbench run, with nothing to do: {command_cost([*DRBENCH, 'run'])}", flush=True)
    return cost


def main() -> None:
    print(f"drbench --help: {command_cost([*DRBENCH, '--help'])}")
    with workspace("smoke"):
        serial = time_study("the smoke study")
    with workspace("smoke"):
        spread = command_cost([*DRBENCH, "run", "--jobs", 2])
        print(f"  drbench run --jobs 2: {spread}, {serial.seconds / spread.seconds:.2f}x as fast")
    with workspace("smoke"):
        with editing_params() as params:
            for clinic in params["synthetic"].values():
                clinic["patients"] = {k: CLINICS_TIMES * x for k, x in clinic["patients"].items()}
        time_study(f"with {CLINICS_TIMES} times its patients")


if __name__ == "__main__":
    main()
