"""Which code, libraries and device make a run."""

import json
import platform
import shutil
import subprocess
from importlib import metadata

import torch

from bench.files import PACKAGE
from bench.results.record import Provenance
from bench.training.device import describe

_LIBRARIES = (
    "numpy",
    "opencv-python-headless",
    "segmentation-models-pytorch",
    "timm",
    "torch",
    "torchvision",
)


def provenance(device: torch.device) -> Provenance:
    from_checkout = bool(_git("ls-files", "__init__.py"))
    return Provenance(
        drbench=metadata.version("drbench"),
        commit=_git("rev-parse", "HEAD") if from_checkout else _installed_commit(),
        uncommitted_changes=from_checkout and bool(_git("status", "--porcelain", ".")),
        libraries={"python": platform.python_version()}
        | {name: metadata.version(name) for name in _LIBRARIES},
        device=describe(device),
    )


def _git(*arguments: str) -> str:
    if not shutil.which("git"):
        return ""
    done = subprocess.run(["git", *arguments], cwd=PACKAGE, capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else ""


def _installed_commit() -> str | None:
    """The commit that pip noted, if it installed from a git URL."""
    origin = json.loads(metadata.distribution("drbench").read_text("direct_url.json") or "{}")
    commit: str | None = origin.get("vcs_info", {}).get("commit_id")
    return commit
