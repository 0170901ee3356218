"""Segmenting loose photographs into masks, overlays and a table."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from bench.datasets.decoding import each_photograph
from bench.errors import InputError
from bench.files import write_text
from bench.imaging.decode import Photograph, Pixels
from bench.imaging.overlays import save_picture, with_outlines
from bench.imaging.quality import screen
from bench.inference.segmenter import TrainedSegmenter
from bench.results.record import SegmenterRecord
from bench.results.segmentations import feature_names
from bench.tables.cells import as_cell
from bench.tables.writing import write_table
from bench.training.device import set_up_device

_MARK = ".drbench-predict"  # lets a rerun tell these masks from annotated ones


def segment_folder(
    folder: Path, record: SegmenterRecord, paths: Mapping[str, Path], out: Path
) -> list[str]:
    """Returns why each unreadable photograph was so."""
    if out.is_file() or (any(out.glob("*")) and not (out / _MARK).exists()):
        raise InputError(
            f"a segmenter writes a folder, and {out} holds something else; choose a new one"
        )
    segmenter = TrainedSegmenter.load(folder, record.recipe, set_up_device())
    write_text(out / _MARK, "")
    table, names = out / "lesions.csv", feature_names(record.recipe.lesions)
    table.unlink(missing_ok=True)  # it is written last, so a folder that has it is finished
    for earlier in filter(Path.exists, (out / "masks", out / "overlays")):
        shutil.rmtree(earlier)
    rows, unreadable = [], []
    photographs = each_photograph([*paths.values()], _read, "Segmenting", ahead=2)
    for name, read in zip(paths, photographs, strict=True):
        if isinstance(read, InputError):
            unreadable.append(str(read))
            rows.append([as_cell(name), *[""] * len(names), "unreadable"])
            continue
        image, flags = read
        masks = segmenter.masks(image, record.thresholds)
        for lesion, mask in masks.items():
            save_picture(out / "masks" / lesion / f"{name}.png", mask)
        save_picture(out / "overlays" / f"{name}.jpg", with_outlines(image, masks))
        values = [f"{value:.6g}" for value in segmenter.measure(image, masks)]
        rows.append([as_cell(name), *values, "; ".join(flags)])
    write_table(table, ["image", *names, "flags"], rows)
    return unreadable


def _read(photograph: Photograph) -> tuple[Pixels, list[str]]:
    return photograph.whole(), screen(photograph)
