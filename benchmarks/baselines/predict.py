"""Grading a folder with paper-b0 in a plain eager loop, in batches."""

import sys
from pathlib import Path

import timm
import torch
from ordinary import DEVICE, WORKERS, grader_input
from torch.utils.data import DataLoader


def read(paths):
    return torch.stack([grader_input(path, 224) for path in paths]) / 255


def main(folder):
    model = timm.create_model("efficientnet_b0", num_classes=5).to(DEVICE).eval()
    batches = DataLoader(sorted(folder.iterdir()), 32, collate_fn=read, **WORKERS)
    with torch.no_grad():
        probabilities = torch.cat([model(images.to(DEVICE)).softmax(1) for images in batches])
    Path("baseline.csv").write_text("\n".join(map(str, probabilities.tolist())))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
