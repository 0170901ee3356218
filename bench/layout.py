"""Where things lie in a workspace. Stages run in its root, and dvc.yaml names the same paths."""

from pathlib import Path

PARAMS = Path("params.yaml")
CUSTOM = Path("custom")  # users' own models and weights

SYNTHETIC = Path("data/synthetic")
PREPARED = Path("data/prepared")
POOLED = Path("data/pooled")
ARRAYS = Path("data/arrays")

STUDY = Path("build/study.json")
DATASET_JOBS = Path("build/datasets")
RUN_JOBS = Path("build/runs")
SEGMENTER_JOBS = Path("build/segmenter-runs")
CHECKPOINTS = Path("build/checkpoints")
SEGMENTED = Path("build/segmented")
LOGS = Path("build/logs")

MODELS = Path("models")
WEIGHTS_NAME = "weights.safetensors"
SEGMENTER_NAME = "segmenter"
RECORD_NAME = "record.json"

PREDICTIONS = Path("results/predictions")
SEGMENTATIONS = Path("results/segmentations")
LESIONS = Path("results/lesions")
METRICS = Path("results/metrics")
CURVES = Path("results/curves")
DUPLICATES = Path("results/audit/duplicates.json")
CAMERAS = Path("results/audit/cameras.json")
IMAGES = Path("results/audit/images.json")
QUALITY = Path("results/audit/quality.json")
COMPARISON = Path("results/comparison.json")
SEGMENTER_COMPARISON = Path("results/segmenters.json")
REPRODUCTIONS = Path("results/reproductions")
SUMMARY = Path("results/summary.json")
SITE = Path("site")
PRIVATE_SITE = Path("site-private")

HELD_OUT = "held-out"  # the result on images that a run kept back from its training cohort


def grad_cam_scores(run: str, cohort: str) -> Path:
    return METRICS / run / "grad-cam" / f"{cohort}.json"


def result_name(cohort: str, probe: str | None = None) -> str:
    """The name, inside a run's folder, of its predictions or metrics for a cohort or a probe."""
    return cohort if probe is None else f"probes/{probe}/{cohort}"
