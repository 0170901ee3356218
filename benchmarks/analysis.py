"""The analysis, in process and through `drbench score`, on simulated two-eyed cohorts."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import cohen_kappa_score

from bench.results.predictions import write_predictions
from bench.stats.analysis import analyse
from bench.stats.curves import curves
from bench.stats.inputs import Ints, Outputs, Reference
from bench.stats.metrics import qwk_measure
from bench.stats.resampling import RESAMPLES, estimate
from benchmarks.timing import command_cost, seconds
from tests.samples import simulated_cohort

MESSIDOR2 = 1744


def time_analysis(outputs: Outputs, reference: Reference) -> None:
    rng = np.random.default_rng(0)
    groups = {"camera": [str(x) for x in rng.integers(8, size=len(reference))]}
    leaked = rng.random(len(reference)) < 0.07

    def complete() -> None:
        analyse(outputs, reference, groups=groups, leaked=leaked, temperature=1.5)
        curves(outputs, reference)

    print(f"Complete analysis, {len(reference):,} images: {seconds(complete):.2f} s")


def time_qwk_interval(predicted: Ints, reference: Reference) -> None:
    rng, truth = np.random.default_rng(0), reference.grade

    def scikit_learn_loop() -> None:
        for _ in range(RESAMPLES):
            rows = rng.integers(len(truth), size=len(truth))
            cohen_kappa_score(truth[rows], predicted[rows], labels=range(5), weights="quadratic")

    baseline = seconds(scikit_learn_loop, repeats=1)
    for by, unit in (("image", reference.by_image().unit), ("patient", reference.unit)):
        ours = seconds(lambda unit=unit: estimate(qwk_measure(truth, predicted), unit))
        print(f"QWK interval by {by}: {1000 * ours:.0f} ms, {baseline / ours:.0f}x scikit-learn")


def time_score(images: int, folder: Path) -> None:
    outputs, reference = simulated_cohort(images // 2, np.random.default_rng(images), noise=1.2)
    names = [f"image-{number}" for number in range(images)]
    write_predictions(folder / "predictions.csv", names, outputs)
    rows = (
        f"{x},{g},{u}\n" for x, g, u in zip(names, reference.grade, reference.unit, strict=True)
    )
    (folder / "labels.csv").write_text("image,grade,patient\n" + "".join(rows))
    words = [sys.executable, "-m", "bench", "score", str(folder / "predictions.csv")]
    words += ["--labels", str(folder / "labels.csv")]
    print(f"drbench score, {images:,} rows: {command_cost(words)}")
    print(f"  with --report: {command_cost([*words, '--report', str(folder / 'report')])}")


def main() -> None:
    outputs, reference = simulated_cohort(MESSIDOR2 // 2, np.random.default_rng(0), noise=1.2)
    time_analysis(outputs, reference)
    time_qwk_interval(outputs.grade, reference)
    with tempfile.TemporaryDirectory() as folder:
        for images in (MESSIDOR2, 100_000):
            time_score(images, Path(folder))


if __name__ == "__main__":
    main()
