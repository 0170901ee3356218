"""Checks and chores. All sessions share .venv, because torch takes 5 GB."""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import nox

nox.options.default_venv_backend = "none"
nox.options.sessions = ["lint", "types", "tests", "smoke"]

ROOT = Path(__file__).parent.resolve()
VENV = ROOT / ".venv"
LOCK = ROOT / "requirements.lock"
BENCHMARKS = [
    *("training", "seed_noise", "prepare", "predict", "segmenters"),
    *("pipeline", "analysis", "duplicates", "memory"),
]


def use_environment(session: nox.Session) -> None:
    """Put .venv on the path, and install into it when the dependencies have changed."""
    if not VENV.exists():
        session.run(sys.executable, "-m", "venv", str(VENV))
    session.env["PATH"] = f"{VENV / 'bin'}{os.pathsep}{os.environ['PATH']}"
    wanted = hashlib.sha256(LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / "drbench-dependencies"
    if not stamp.exists() or stamp.read_text() != wanted:
        run(session, "python", "-m", "pip", "install", "--quiet", "-c", str(LOCK), "-e", ".[dev]")
        stamp.write_text(wanted)


def run(session: nox.Session, program: str, *arguments: str) -> None:
    session.run(str(VENV / "bin" / program), *arguments)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, and that imports point one way."""
    use_environment(session)
    run(session, "ruff", "check")
    run(session, "ruff", "format", "--check")
    run(session, "lint-imports", "--no-logo")


@nox.session
def types(session: nox.Session) -> None:
    """Check the source's types."""
    use_environment(session)
    run(session, "mypy")


@nox.session
def tests(session: nox.Session) -> None:
    """Run pytest. Arguments after -- go to it."""
    use_environment(session)
    if not shutil.which("chromium"):
        # Without a browser the page tests are skipped, except in CI, where they fail.
        session.run(str(VENV / "bin/playwright"), "install", "chromium", success_codes=[0, 1])
    run(session, "pytest", *session.posargs)


@nox.session
def smoke(session: nox.Session) -> None:
    """Build the wheel, and run the smoke study from it, offline and outside the checkout."""
    use_environment(session)
    with tempfile.TemporaryDirectory() as scratch, session.chdir(scratch):
        run(session, "uv", "build", "--quiet", "--out-dir", "dist", str(ROOT))
        (wheel,) = Path("dist").glob("*.whl")
        run(session, "pip", "install", "--quiet", "--no-deps", "--target", "wheel", str(wheel))
        session.env.update(PYTHONPATH=str(Path("wheel").resolve()), HF_HUB_OFFLINE="1")
        run(session, "drbench", "init", "workspace", "--study", "smoke")
        with session.chdir("workspace"):
            run(session, "dvc", "repro")
            run(session, "dvc", "status", "--quiet")


@nox.session
def slurm(session: nox.Session) -> None:
    """Test `drbench run --slurm` on two nodes on loopback. It needs Slurm's daemons and munge."""
    use_environment(session)
    run(session, "pytest", "-m", "slurm", *session.posargs)


@nox.session
def demo(session: nox.Session) -> None:
    """Run the demo study in demo/, and check that it learns and shows an external drop."""
    use_environment(session)
    workspace = ROOT / "demo"
    if not workspace.exists():
        run(session, "drbench", "init", str(workspace), "--study", "demo")
    with session.chdir(workspace):
        run(session, "dvc", "repro")
    summary = json.loads((workspace / "results/summary.json").read_bytes())
    if summary["segmenters"]["small-unet/seed42"]["away-lesions"]["aupr"] < 0.5:
        session.error("the demo's segmenter no longer learns")
    variants = json.loads((workspace / "results/comparison.json").read_bytes())["variants"]
    cohorts = variants["small-resnet"]["cohorts"]
    if cohorts["home-test"]["qwk"]["mean"] < 0.8 or cohorts["away"]["gap"]["qwk"]["mean"] > -0.1:
        session.error("the demo no longer learns, or no longer shows an external drop")
    session.log(f"The site is at {(workspace / 'site/index.html').as_uri()}")


@nox.session
def chart(session: nox.Session) -> None:
    """Redraw the README's chart from results/."""
    use_environment(session)
    run(session, "drbench", "site")
    run(session, "python", "docs/export_chart.py")


@nox.session
def benchmarks(session: nox.Session) -> None:
    """Measure time and memory. Use an idle machine."""
    use_environment(session)
    for name in session.posargs or BENCHMARKS:
        run(session, "python", "-u", "-m", f"benchmarks.{name}")


@nox.session
def gpu(session: nox.Session) -> None:
    """Run the CUDA tests, and the benchmarks that use a GPU."""
    use_environment(session)
    run(session, "python", "-c", "import torch; print(torch.cuda.get_device_name())")
    run(session, "pytest", "-k", "cuda")
    session.notify("benchmarks", ["training", "seed_noise", "predict", "segmenters"])


@nox.session
def lock(session: nox.Session) -> None:
    """Rewrite requirements.lock. Pass `-- --upgrade` to move its pins."""
    use_environment(session)
    options = [
        "--extra=dev",
        "--universal",
        "--python-version=3.11",
        "--no-annotate",
        "--no-header",
    ]
    options += ["--quiet", f"--output-file={LOCK}", *session.posargs]
    run(session, "uv", "pip", "compile", "pyproject.toml", *options)
    # torch pins these itself, differently in each of its CUDA builds.
    pins = [x for x in LOCK.read_text().splitlines() if not x.startswith(("cuda-", "nvidia-"))]
    LOCK.write_text("\n".join(["# Constraints for pip, written by `nox -s lock`.", *pins, ""]))
