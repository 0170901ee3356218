"""One of paper-unet's networks as its paper describes it, on patches already cut and enhanced."""

import sys
from pathlib import Path

import cv2
import numpy as np
import segmentation_models_pytorch as smp
import torch
from ordinary import DEVICE, WORKERS, enhance, labelled_files
from torch.utils.data import DataLoader, Dataset

BATCH, SIDE = 64, 128


def tiles(paths, masks):
    """Those with a lesion, and those without."""
    found = {True: [], False: []}
    for path in paths:
        image, file = cv2.imread(path), masks / f"{path.stem}.png"
        mask = cv2.imread(file, cv2.IMREAD_GRAYSCALE) if file.exists() else 0 * image[..., 0]
        layers = np.dstack([enhance(image, 0.5), 255 * (mask > 0).astype(np.uint8)])
        for top, left in SIDE * np.argwhere(np.ones(np.array(mask.shape) // SIDE)):
            tile = layers[top : top + SIDE, left : left + SIDE]
            found[bool(tile[..., 3].any())].append(tile)
    return found[True], found[False]


class Patches(Dataset):
    def __init__(self, patches, training):
        self.patches, self.training = patches, training

    def __len__(self):
        return len(self.patches)

    def __getitem__(self, index):
        patch = torch.tensor(self.patches[index]).permute(2, 0, 1) / 255
        patch = patch.flip([axis for axis in (1, 2) if self.training and torch.rand(()) < 0.5])
        return patch[:3], patch[3:]


def main(folder, lesion, held_out, epochs):
    paths = sorted(path for path, _ in labelled_files(folder, "train"))
    marked, empty = tiles(paths[:-held_out], folder / "masks" / lesion)
    checked, _ = tiles(paths[-held_out:], folder / "masks" / lesion)
    patches = Patches(marked + empty[: round(len(marked) / 2)], True)
    training = DataLoader(patches, BATCH, shuffle=True, **WORKERS)
    validation = DataLoader(Patches(checked, False), BATCH, **WORKERS)
    iter(validation)  # workers forked later would make the next epoch copy the heap
    print(f"Examples {len(patches)} {len(checked)}")
    model = smp.Unet("tu-resnet34", encoder_weights=None).to(DEVICE)
    optimiser = torch.optim.Adam(model.parameters(), 1e-4)
    dice, cross_entropy = smp.losses.DiceLoss("binary"), torch.nn.BCEWithLogitsLoss()

    def loss(images, masks):
        logits, masks = model(images.to(DEVICE)), masks.to(DEVICE)
        return dice(logits, masks) + cross_entropy(logits, masks)

    for epoch in range(1, epochs + 1):
        model.train()
        for batch in training:
            optimiser.zero_grad()
            loss(*batch).backward()
            optimiser.step()
        model.eval()
        with torch.no_grad():
            score = np.mean([loss(*batch).item() for batch in validation])
        torch.save(model.state_dict(), "baseline.pt")
        print(f"Epoch {epoch}/{epochs}: loss {score:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:]))
