"""What the baselines share. They import nothing of drbench, so none of its speed reaches them."""

import csv
import os

import cv2
import torch

CORES = len(os.sched_getaffinity(0))
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
WORKERS = {"num_workers": min(CORES, 8), "persistent_workers": True}


def labelled_files(folder, part):
    paths = {path.stem: path for path in (folder / "images").iterdir()}
    with (folder / "labels.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["part"] == part]
    return [(paths[row["image"]], int(row["grade"])) for row in rows]


def enhance(image, sigma):
    """The external-validation paper's CLAHE and blurs."""
    lab = cv2.cvtColor(image, cv2.COLOR_BGR2LAB)
    lab[..., 0] = cv2.createCLAHE(2.0, (8, 8)).apply(lab[..., 0])
    return cv2.GaussianBlur(cv2.medianBlur(cv2.cvtColor(lab, cv2.COLOR_LAB2BGR), 3), (0, 0), sigma)


def grader_input(path, size):
    return torch.from_numpy(cv2.resize(enhance(cv2.imread(path), 1.0), (size, size))).permute(
        2, 0, 1
    )
