"""One 4288 px photograph through each published segmenter. Weights do not change the time."""

import numpy as np

from bench.config.load import load_study
from bench.inference.segmenter import TrainedSegmenter, build_networks
from bench.training.device import describe_hardware, set_up_device
from benchmarks.timing import seconds
from benchmarks.workspaces import FULL_SIZE, photograph


def main() -> None:
    image, device = photograph(FULL_SIZE, np.random.default_rng(0)), set_up_device()

    def time_of(name: str) -> float:
        recipe = load_study().segmenters[name].recipe
        segmenter = TrainedSegmenter(recipe, build_networks(recipe), device)
        return seconds(lambda: segmenter.masks(image, dict.fromkeys(recipe.lesions, 0.5)), 3)

    four, one = time_of("paper-unet"), time_of("joint-unet")
    print(describe_hardware(device))
    print(f"paper-unet {four:.1f} s, joint-unet {one:.1f} s, {four / one:.1f} times")


if __name__ == "__main__":
    main()
