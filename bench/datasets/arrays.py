"""Decoding a cohort once, in parallel, into arrays that later stages memory-map.

An array's file is named after the images, the settings and the code that made it. So a new
variant adds its arrays and leaves the others alone, and a stale array is never read.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from bench import layout
from bench.config.recipe import Steps
from bench.datasets.decoding import each_photograph
from bench.datasets.prepared import ImageIndex
from bench.errors import InputError, refuse
from bench.files import atomic, code_digest, digest
from bench.imaging.decode import Photograph
from bench.imaging.preprocessing import photograph_preprocessor
from bench.imaging.quality import measure_quality
from bench.imaging.spectrum import fft_bands
from bench.imaging.traits import traits

_DECODING_CODE = ("imaging/decode.py", "imaging/field_of_view.py")


@dataclass(frozen=True)
class View:
    """One array for each photograph, always of the same shape."""

    key: str
    compute: Callable[[Photograph], NDArray[Any]]


def preprocessed(steps: Steps) -> View:
    settings = [step.model_dump() for step in steps]
    code = code_digest(*_DECODING_CODE, "imaging/disc.py", "imaging/preprocessing.py")
    return View(digest(settings, code), photograph_preprocessor(steps))


def _measured(module: str, compute: Callable[[Photograph], NDArray[Any]]) -> View:
    return View(f"{module}-{code_digest(*_DECODING_CODE, f'imaging/{module}.py')}", compute)


SOURCE_SIZE = View("source-size", lambda photograph: np.array(photograph.size()))
TRAITS = _measured("traits", lambda photograph: traits(photograph.reduced()))
QUALITY = _measured("quality", lambda photograph: measure_quality(photograph.reduced()))
FFT_BANDS = _measured("spectrum", lambda photograph: fft_bands(photograph.whole()))


def load_view(index: ImageIndex, view: View) -> NDArray[Any]:
    build_views(index, [view])
    array: NDArray[Any] = np.load(_path(index, view), mmap_mode="r")
    return array


def build_views(index: ImageIndex, views: Sequence[View]) -> None:
    """Write those of the views that are missing, decoding each photograph once for all of them."""
    missing = {path: view for view in views if not (path := _path(index, view)).exists()}
    if not missing:
        return

    def compute(photograph: Photograph) -> list[NDArray[Any]]:
        return [view.compute(photograph) for view in missing.values()]

    photographs = [entry.path for entry in index.images]
    problems = []
    with ExitStack() as stack:
        partials = [stack.enter_context(atomic(path, cached=True)) for path in missing]
        files = [stack.enter_context(partial.open("wb")) for partial in partials]
        for result in each_photograph(photographs, compute, f"Decoding {index.cohort}"):
            if isinstance(result, InputError):
                problems.append(str(result))
                continue
            for file, row in zip(files, result, strict=True):
                if not file.tell():
                    _write_header(file, len(photographs), row)
                file.write(row.tobytes())
        refuse(
            f"{index.cohort}: replace these photographs, or remove them and their rows", problems
        )


def remove_other_views(index: ImageIndex, views: Sequence[View]) -> None:
    wanted = {_path(index, view) for view in views}
    for path in set((layout.ARRAYS / index.cohort).glob("*.*")) - wanted:
        path.unlink()


def _write_header(file: BinaryIO, rows: int, row: NDArray[Any]) -> None:
    """Start a .npy file, whose rows then stream in: memory stays flat as a cohort grows."""
    description = np.lib.format.dtype_to_descr(row.dtype)
    header = {"descr": description, "fortran_order": False, "shape": (rows, *row.shape)}
    np.lib.format.write_array_header_1_0(file, header)


def _path(index: ImageIndex, view: View) -> Path:
    return layout.ARRAYS / index.cohort / f"{index.fingerprint}-{view.key}.npy"
