"""Finding tables and photographs in a dataset's folder, however deep its download nests them."""

import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from bench.cells import PHOTOGRAPH_SUFFIXES
from bench.datasets.manifest import Label, Manifest
from bench.errors import InputError, refuse


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        paths = [Path(parent, name) for name in folders + sorted(files) if not _is_clutter(name)]
        refuse(
            f"DVC cannot see into linked folders inside {folder}; link the dataset's own folder",
            [str(path) for path in paths[: len(folders)] if path.is_symlink()],
        )
        yield from paths


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def find(folder: Path, names: Collection[str]) -> Path | None:
    """The shallowest file or folder with one of the names, in any letter case."""
    wanted = {name.casefold() for name in names}
    found = [path for path in _walk(folder) if path.name.casefold() in wanted]
    return min(found, key=lambda path: len(path.parts), default=None)


def require(folder: Path, names: Collection[str]) -> Path:
    if path := find(folder, names):
        return path
    raise InputError(f"{folder} holds no {' or '.join(names)}; unpack the whole download there")


def photographs(folder: Path, prefix: str = "") -> dict[str, Path]:
    """Every photograph below the folder, by its id: the prefix and the file's stem."""
    paths: dict[str, Path] = {}
    clashes = []
    for path in _walk(folder):
        if path.suffix.lower() in PHOTOGRAPH_SUFFIXES:
            # macOS decomposes the accents in file names; the table reader composes them.
            image = prefix + unicodedata.normalize("NFC", path.stem)
            if paths.setdefault(image, path) != path:
                clashes.append(f"{paths[image]} and {path}")
    refuse("Two photographs cannot share a name; rename or remove one of each pair", clashes)
    return paths


def join(labels: list[Label], paths: dict[str, Path], folder: Path) -> Manifest:
    """Match labels with photographs, and name whatever is left over on either side."""
    counts = Counter(label.image for label in labels)
    refuse(
        f"{folder}: these images are in more than one label table; keep each in one",
        [image for image, count in counts.items() if count > 1],
    )
    absent = [label for label in labels if label.image not in paths]
    refuse(
        f"{folder}: these graded images have no photograph; add the files or remove their rows",
        [label.image for label in absent if label.grade is not None],
    )
    return Manifest(
        labels=[label for label in labels if label.image in paths],
        paths={image: path for image, path in paths.items() if image in counts},
        left_out={label.image: "no grade and no photograph" for label in absent}
        | {image: "in no label table" for image in paths if image not in counts},
    )
