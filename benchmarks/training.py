"""An epoch of each kind of training, against the plain loop, the tuned peer and the bare step.

An epoch is the time between a command's last two reports, so it includes validation and the
checkpoint, and leaves out start-up and warm-up. Those are in the whole command's time.
"""

import tempfile
from pathlib import Path

import torch

from bench.datasets.masked_arrays import load_masked_images
from bench.stages.jobs import TrainSegmenterJob, segmenter_job_path
from bench.training.device import describe, set_up_device
from bench.training.patches import grid
from benchmarks.timing import Cost, command_cost
from benchmarks.workspaces import (
    FULL_SIZE,
    TRAINING_PER_VALIDATION,
    clinic_study,
    jpeg_clinic,
    painted_clinic,
    script,
    stage,
)

GPU = torch.cuda.is_available()
SCALE = 8 if GPU else 1
SMALL, LARGE = 108 * SCALE, 432 * SCALE  # whole batches, once a ninth is kept for validation
TWO_EPOCHS = {"epochs": 2}
OTHER_GRADERS = ("efficientnet-b0", "resnet50", "densenet121", "hybrid", "small-cnn")
KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**40)}


def epoch(cost: Cost) -> float:
    *_, (before, _), (after, _) = cost.starting("Epoch")
    return after - before


def report(name: str, cost: Cost, ours: Cost | None = None) -> None:
    ratio = f", drbench is {epoch(cost) / epoch(ours):.2f}x as fast" if ours else ""
    print(f"  {name}: epoch {epoch(cost):.2f} s{ratio} (whole command {cost})", flush=True)


def against_bare_step(name: str, ours: Cost, training: int, validation: int) -> None:
    bare = command_cost(script("bare_step.py", name, training, validation))
    steps = bare.starting("Trained")[-1][0] - bare.starting("Epoch")[-2][0]
    print(
        f"  bare step: drbench has {epoch(bare) / epoch(ours):.0%} of its speed, "
        f"or {steps / epoch(ours):.0%} if it skips validation",
        flush=True,
    )
    if GPU:
        words = script("bare_step.py", name, training, validation, "reduce-overhead")
        report("bare step, compiled into CUDA graphs", command_cost(words), ours)


def time_grader(name: str, images: int) -> Cost:
    stage("prepare", "clinic")
    stage("plan")
    ours = stage("train", f"{name}/seed0")
    report("drbench", ours)
    validation = images // (TRAINING_PER_VALIDATION + 1)
    against_bare_step(name, ours, images - validation, validation)
    return ours


def time_paper_b0(scratch: Path, images: int) -> None:
    print(f"paper-b0, {images:,} images of 224 px")
    folder = jpeg_clinic(scratch, 224, images)
    with clinic_study(folder, {"paper-b0/seed0": TWO_EPOCHS}):
        ours = time_grader("paper-b0", images)
        plain = script("baselines/train_grader.py", folder)
        report("plain", command_cost(plain), ours)
        for precision, flags in (("float32", []), ("bfloat16", ["--bfloat16"])):
            peer = [*plain, "--peer", *flags]
            report(f"peer, {precision}", command_cost(peer), ours)
            if images == LARGE and not GPU:
                report("  with drbench's allocator", command_cost(peer, KEEP_FREED_MEMORY), ours)
        if images == SMALL:
            # drbench reads the same arrays, whatever the size of the files.
            plain = script("baselines/train_grader.py", jpeg_clinic(scratch, FULL_SIZE, images))
            report(f"plain, on {FULL_SIZE} px files", command_cost(plain), ours)


def time_other_grader(scratch: Path, name: str, images: int) -> None:
    print(f"{name}, {images:,} images")
    folder = jpeg_clinic(scratch, 224, images)
    with clinic_study(folder, {f"{name}/seed0": TWO_EPOCHS}):
        time_grader(name, images)


def time_segmenter(name: str) -> Cost:
    for words in (("prepare", "clinic"), ("audit",), ("plan-segmenters",)):
        stage(*words)
    ours = stage("train-segmenter", f"{name}/seed0")
    report("drbench", ours)
    return ours


def time_paper_unet(folder: Path) -> None:
    print("paper-unet, one lesion")
    changes = TWO_EPOCHS | {"lesions": ["MA"], "held_out": 6}
    with clinic_study(folder, {"paper-unet/seed0": changes}):
        ours = time_segmenter("paper-unet")
        plain = command_cost(script("baselines/train_unet.py", folder, "MA", 6, 2))
        training, validation = map(int, plain.starting("Examples")[0][1].split()[1:])
        against_bare_step("paper-unet", ours, training, validation)
        report(f"plain, on the same {training:,} patches", plain, ours)


def time_joint_unet(folder: Path) -> None:
    crops = 240 * SCALE
    print(f"joint-unet, {crops:,} crops")
    sampling = {"random_crops": {"per_epoch": crops, "around_lesions": 0.667, "zoom": 1.2}}
    changes = TWO_EPOCHS | {"diameter": 512, "held_out": 6, "sampling": sampling}
    with clinic_study(folder, {"joint-unet/seed0": changes}):
        ours = time_segmenter("joint-unet")
        job = TrainSegmenterJob.read(segmenter_job_path("joint-unet/seed0", "train"))
        recipe, cohort = job.recipe, job.cohort
        images = load_masked_images(cohort.index(), cohort.masks(), 512, recipe.preprocessing)
        tiles, _ = grid([images[x].masks for x in job.held_out], recipe.patch)
        against_bare_step("joint-unet", ours, crops, len(tiles))


def main() -> None:
    print(describe(set_up_device()))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for patients in (15 * SCALE, 45 * SCALE):
            time_paper_unet(folder := painted_clinic(scratch, 512, patients, 3))
        time_joint_unet(folder)
        for images in (SMALL, LARGE):
            time_paper_b0(scratch, images)
        for grader in OTHER_GRADERS:
            time_other_grader(scratch, grader, LARGE)


if __name__ == "__main__":
    main()
