"""paper-b0's training as its paper describes it, or with --peer as timm's own script does it."""

import argparse
from pathlib import Path

import timm
import torch
from ordinary import DEVICE, WORKERS, grader_input, labelled_files
from PIL import Image
from sklearn.metrics import cohen_kappa_score
from timm.data import create_loader
from timm.optim import create_optimizer_v2
from torch.utils.data import DataLoader, Dataset
from torchvision.transforms import v2

BATCH = 32
AUGMENT = v2.Compose(
    [
        v2.RandomHorizontalFlip(),
        v2.RandomVerticalFlip(),
        v2.RandomApply([v2.RandomRotation(20, v2.InterpolationMode.BILINEAR)]),
        v2.RandomApply([v2.ColorJitter(brightness=0.1)]),
    ]
)


class PaperDataset(Dataset):
    def __init__(self, files, size, training):
        self.files, self.size, self.training = files, size, training

    def __len__(self):
        return len(self.files)

    def __getitem__(self, index):
        path, grade = self.files[index]
        image = grader_input(path, self.size)
        return (AUGMENT(image) if self.training else image) / 255, grade


class PeerDataset(PaperDataset):
    """timm sets `transform`. It is spared the paper's preprocessing, and the rotation."""

    def __getitem__(self, index):
        path, grade = self.files[index]
        return self.transform(Image.open(path).convert("RGB")), grade


def loader(files, options, training):
    if not options.peer:
        dataset = PaperDataset(files, options.size, training)
        return DataLoader(dataset, BATCH, training, **WORKERS)
    return create_loader(
        PeerDataset(files, options.size, training),
        (3, options.size, options.size),
        BATCH,
        training,
        scale=(1, 1),
        vflip=0.5,
        color_jitter=(0.1, 0, 0),
        device=DEVICE,
        pin_memory=DEVICE.type == "cuda",
        **WORKERS,
    )


def main(options):
    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = options.peer
    files = {part: labelled_files(options.folder, part) for part in ("train", "val")}
    training, validation = (loader(files[part], options, part == "train") for part in files)
    iter(validation)  # workers forked later would make the next epoch copy the heap
    layout = {"memory_format": torch.channels_last} if options.peer else {}
    model = timm.create_model(options.backbone, num_classes=5, drop_rate=0.2, drop_path_rate=0.2)
    model.get_classifier().reset_parameters()  # a new linear layer, as in the paper
    model.to(DEVICE, **layout)
    optimiser = create_optimizer_v2(model, "adam", options.rate, fused=options.peer or None)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, options.epochs)
    counts = torch.tensor([grade for _, grade in files["train"]]).bincount()
    criterion = torch.nn.CrossEntropyLoss(counts.sum() / (5 * counts)).to(DEVICE)
    precision = torch.autocast(DEVICE.type, torch.bfloat16, options.bfloat16)

    for epoch in range(1, options.epochs + 1):
        model.train()
        for images, grades in training:
            with precision:
                loss = criterion(model(images.to(DEVICE, **layout)), grades.to(DEVICE))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        schedule.step()
        model.eval()
        with torch.no_grad(), precision:
            found = torch.cat([model(x.to(DEVICE, **layout)).argmax(1) for x, _ in validation])
        truth = [grade for _, grade in files["val"]]
        qwk = cohen_kappa_score(truth, found.cpu(), labels=range(5), weights="quadratic")
        torch.save(model.state_dict(), "baseline.pt")
        print(f"Epoch {epoch}/{options.epochs}: qwk {qwk:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    for flag in ("peer", "bfloat16"):
        parser.add_argument(f"--{flag}", action="store_true")
    defaults = {"backbone": "efficientnet_b0", "size": 224, "epochs": 2, "rate": 1e-4, "seed": 0}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    main(parser.parse_args())
