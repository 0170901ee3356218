"""Reducing a folder to 224 px in a plain parallel loop, with no check and no audit."""

import os
import sys
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np


def reduce(path):
    cv2.setNumThreads(1)
    return cv2.resize(cv2.imread(path), (224, 224), interpolation=cv2.INTER_AREA)


if __name__ == "__main__":
    with Pool(len(os.sched_getaffinity(0))) as pool:
        np.save("baseline.npy", pool.map(reduce, sorted(Path(sys.argv[1]).iterdir())))
