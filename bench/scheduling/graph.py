"""What the scheduler asks of DVC: the stages that may be out of date, and its lock."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

import networkx
from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc.repo.reproduce import collect_stages, get_active_graph, plan_repro

from bench.errors import InputError


def stages_to_offer(targets: Sequence[str]) -> networkx.DiGraph:
    """Those that have changed and all after them, with an edge to each from what it waits for.

    DVC skips a stage whose inputs then come out the same. Without targets, of the whole study.
    """
    logging.getLogger("dvc").setLevel(logging.ERROR)
    try:
        with Repo() as repo, repo.lock:
            needs = get_active_graph(repo.index.graph)
            offered: networkx.DiGraph = networkx.DiGraph()
            for stage in plan_repro(needs, collect_stages(repo, targets or ["dvc.yaml"])):
                earlier = [x.addressing for x in needs[stage] if x.addressing in offered]
                if earlier or stage.changed():
                    offered.add_node(stage.addressing)
                    offered.add_edges_from((name, stage.addressing) for name in earlier)
    except DvcException as error:
        raise InputError(f"DVC says: {error}") from error
    return offered


@contextmanager
def while_none_writes_the_lock_file() -> Iterator[None]:
    """DVC rewrites dvc.lock in place. Whoever holds its lock for long is only hashing files."""
    with ExitStack() as stack:
        with suppress(DvcException):
            stack.enter_context(stack.enter_context(Repo()).lock)
        yield
