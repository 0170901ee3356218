"""A segmenter's training images and masks, as one memory-mapped pair for each photograph.

Like the graders' arrays, they are named after the data, the settings and the code that made them.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from bench import layout
from bench.config.recipe import Steps
from bench.console import progress
from bench.datasets.arrays import preprocessed
from bench.datasets.decoding import cores
from bench.datasets.prepared import ImageIndex, IndexedImage, MaskTable
from bench.files import code_digest, digest, save_array
from bench.imaging.decode import Pixels, decode
from bench.imaging.frame import Frame
from bench.imaging.preprocessing import preprocessor
from bench.lesions import LESIONS

_CODE = ("datasets/masked_arrays.py", "imaging/frame.py", "imaging/masks.py")


@dataclass(frozen=True)
class MaskedImage:
    pixels: Pixels
    masks: NDArray[np.uint8]  # (height, width, 4): how much of each pixel is lesion, of 255


def arrays_key(diameter: int | None, preprocessing: Steps) -> str:
    return digest(diameter, preprocessed(preprocessing).key, code_digest(*_CODE))


def load_masked_images(
    index: ImageIndex, masks: MaskTable, diameter: int | None, preprocessing: Steps
) -> dict[str, MaskedImage]:
    key = digest(index.fingerprint, masks.fingerprint, arrays_key(diameter, preprocessing))
    folder = layout.ARRAYS / index.cohort / key
    preprocess = preprocessor(preprocessing)

    def load(number: int, entry: IndexedImage) -> MaskedImage:
        paths = folder / f"{number}.npy", folder / f"{number}-masks.npy"
        if not all(path.exists() for path in paths):
            image = decode(entry.path)
            frame = Frame.of(image, diameter)
            marked = [masks.load(entry.image, x, image.shape) * np.uint8(255) for x in LESIONS]
            save_array(paths[0], preprocess(frame.cut(image)), cached=True)
            save_array(paths[1], frame.cut(np.asarray(cv2.merge(marked))), cached=True)
        return MaskedImage(*(np.load(path, mmap_mode="r") for path in paths))

    with ThreadPoolExecutor(cores()) as pool:
        loaded = pool.map(load, range(len(index.images)), index.images)
        images = progress(loaded, f"Decoding {index.cohort}", len(index.images))
        return dict(zip(index.ids, images, strict=True))
