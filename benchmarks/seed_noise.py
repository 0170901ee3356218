"""Whether drbench's loop learns what the plain one does: paper-b0's recipe, small, four seeds."""

import re
import tempfile
from pathlib import Path
from statistics import mean, stdev

from benchmarks.timing import Cost, command_cost
from benchmarks.workspaces import clinic_study, painted_clinic, script, stage

SEEDS = range(4)
BACKBONE, SIZE, EPOCHS, RATE = "test_efficientnet", 96, 10, 0.003
CHANGES = {
    "model": {
        "timm": {
            "backbone": BACKBONE,
            "pretrained": False,
            "normalise": False,
            "dropout": 0.2,
            "drop_path": 0.2,
        }
    },
    "preprocessing": [
        {"clahe": {"clip_limit": 2.0, "tiles": 8}},
        {"median_blur": {"size": 3}},
        {"gaussian_blur": {"sigma": 1.0}},
        {"resize": {"size": SIZE, "interpolation": "bilinear"}},
        "swap_red_blue",
    ],
    "optimiser": {"adam": {"learning_rate": RATE}},
    "epochs": EPOCHS,
    "patience": None,
}


def report(name: str, costs: list[Cost]) -> None:
    kappas = [float(re.findall(r"qwk (-?[\d.]+)", x.starting("Epoch")[-1][1])[0]) for x in costs]
    print(f"{name}: last validation QWK {mean(kappas):.3f} ± {stdev(kappas):.3f}, from {kappas}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = painted_clinic(Path(scratch), 160, 320, 100)
        with clinic_study(folder, {f"paper-b0/seed{seed}": CHANGES for seed in SEEDS}):
            stage("prepare", "clinic")
            stage("plan")
            report("drbench", [stage("train", f"paper-b0/seed{seed}") for seed in SEEDS])
            plain = script("baselines/train_grader.py", folder, "--backbone", BACKBONE)
            plain += ["--size", SIZE, "--epochs", EPOCHS, "--rate", RATE]
            report("plain", [command_cost([*plain, "--seed", seed]) for seed in SEEDS])


if __name__ == "__main__":
    main()
