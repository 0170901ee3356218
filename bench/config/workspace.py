"""Making a workspace from one of the study presets."""

import logging
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dvc.repo import Repo
from ruamel.yaml import YAML

from bench import layout
from bench.errors import InputError, refuse, unknown
from bench.files import PACKAGE

STUDIES = ("demo", "smoke", "published", "full")
_BASES = {"full": "published"}  # a preset that lists only how it differs from another
PRESETS = Path(__file__).with_name("presets")

# What init writes, and the folders in which DVC deletes a stage's old outputs.
_CLAIMED = (
    *("params.yaml", "dvc.yaml", "dvc.lock", ".dvc", ".dvcignore", ".gitignore"),
    *("build", "results", layout.MODELS, layout.SITE),
    *(layout.PREPARED, layout.POOLED, layout.ARRAYS, layout.SYNTHETIC),
)


def create_workspace(folder: Path, study: str) -> None:
    if study not in STUDIES:
        raise InputError(unknown("study", study, STUDIES))
    refuse(
        f"{folder} already holds what a workspace would overwrite; choose another folder",
        [str(name) for name in _CLAIMED if (folder / name).exists()],
    )
    if not shutil.which("git"):
        raise InputError("a workspace is a git repository, and git is not installed")

    yaml = YAML()  # round trip, which keeps the comments
    yaml.indent(sequence=4, offset=2)
    yaml.width = 120
    params = yaml.load(PRESETS / f"{_BASES.get(study, study)}.yaml")
    if study in _BASES:
        _update(params, yaml.load(PRESETS / f"{study}.yaml"))
    params["code"] = str(PACKAGE)
    for runs in (params["runs"], params["segmenter_runs"]):
        runs["live"], runs["recorded"] = [*runs["recorded"], *runs["live"]], []

    folder.mkdir(parents=True, exist_ok=True)
    yaml.dump(params, folder / layout.PARAMS)
    shutil.copyfile(PRESETS / "pipeline.yaml", folder / "dvc.yaml")
    shutil.copyfile(PRESETS / "gitignore", folder / ".gitignore")
    (folder / ".dvcignore").write_text("__pycache__\n", encoding="utf-8")
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    logging.getLogger("dvc").setLevel(logging.WARNING)
    with Repo.init(str(folder)) as repo, repo.config.edit() as config:
        config["core"].update(analytics=False, check_update=False)


def _update(settings: dict[str, Any], changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, Mapping) and key in settings:
            _update(settings[key], value)
        else:
            settings[key] = value
