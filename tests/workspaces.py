"""Making, editing and running workspaces."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from ruamel.yaml import YAML
from typer.testing import CliRunner

from bench.cli import app
from bench.config.load import load_study
from bench.config.workspace import create_workspace
from bench.stages.names import Stage

ROOT = Path(__file__).parent.parent
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "PYTHONPATH": str(ROOT),
    "HF_HUB_OFFLINE": "1",
}


def make_workspace(folder):
    create_workspace(folder, "smoke")
    return folder


def command(folder, *words):
    return subprocess.run(words, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)


def drbench(folder, *words):
    return command(folder, sys.executable, "-m", "bench", *map(str, words))


def invoke(*words):
    """The command line, within this process."""
    return CliRunner().invoke(app, [*map(str, words)])


def run_stages(*names):
    """Each for all of its items, within this process, which is far quicker than through DVC."""
    study = load_study()
    graders = dict.fromkeys(("train", "predict"), study.runs.live) | {"evaluate": study.runs.all}
    items = {"prepare": study.datasets, "pool": study.pools, **graders}
    items["segment"] = study.segmenter_runs.live
    for name in names:
        for item in items.get(name, [None]):
            Stage[name.upper()].run(item)


def dvc(folder, *words):
    done = command(folder, sys.executable, "-m", "dvc", *words)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit(folder):
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    for words in (("add", "-A"), (*author, "commit", "-qm", "Run the study")):
        subprocess.run(["git", *words], cwd=folder, check=True)


@contextmanager
def editing_params(folder=Path()):
    yaml = YAML(typ="safe")
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda _: True
    params = yaml.load(folder / "params.yaml")
    yield params
    yaml.dump(params, folder / "params.yaml")


def read_json(path):
    return json.loads(Path(path).read_bytes())


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def timeless_results(workspace):
    """All of results/ but the runs' records, which hold times."""
    return {k: x for k, x in contents(workspace / "results").items() if "record.json" not in k}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
