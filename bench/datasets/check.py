"""Which dataset a folder holds, how it compares with the published one, and what is wrong."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from bench import layout
from bench.config.load import load_study
from bench.config.recipe import Step
from bench.datasets.decoding import each_photograph
from bench.datasets.folders import photographs
from bench.datasets.manifest import Manifest
from bench.datasets.readers import READ, READERS, Reader, recognise
from bench.errors import InputError, collecting, refuse
from bench.icdr import GRADES
from bench.imaging.decode import Photograph
from bench.imaging.masks import decode_mask


@dataclass(frozen=True)
class Checked:
    reader: str
    dataset: str
    images: int
    grades: list[int] | None
    ungraded: int
    patients: int | None
    parts: Mapping[str, int]
    masks: Mapping[str, int]  # files, by lesion
    published_parts: Mapping[str, int]
    published_grades: tuple[int, ...] | None
    left_out: Mapping[str, int]  # by reason
    problems: Mapping[str, list[str]]  # by what to do about them


def check_folder(folder: Path, decode: bool = True) -> list[Checked]:
    """One entry for each reader that the download needs, or that params.yaml gives it."""
    datasets = load_study().datasets.values() if layout.PARAMS.is_file() else ()
    declared = [
        x.reader for x in datasets if folder.is_dir() and x.path.resolve() == folder.resolve()
    ]
    readers = declared or [Step.model_validate(name) for name in recognise(folder)]
    return [_check(folder, step, decode) for step in readers]


def _check(folder: Path, step: Step, decode: bool) -> Checked:
    read, reader = READ.bind(step), READERS[step.name]
    with collecting() as problems:
        try:
            manifest = read(folder)
        except InputError as error:
            problems["The labels cannot be read"] = [str(error)]
            manifest = Manifest([], photographs(folder), {})
        labels = manifest.labels
        parts, counts = Counter(x.part for x in labels), Counter(x.grade for x in labels)
        grades = [counts[grade] for grade in range(GRADES)]
        refuse("Download these again", list(_differences(reader, parts, grades)))
        if decode:
            refuse(
                "Replace these files, or remove them and their rows", list(_unreadable(manifest))
            )
    return Checked(
        reader=step.name,
        dataset=reader.title,
        images=len(manifest.paths),
        grades=grades if any(grades) else None,
        ungraded=counts[None],
        patients=len({label.patient for label in labels} - {None}) or None,
        parts=parts,
        masks=Counter(k for paths in manifest.masks.values() for k, path in paths.items() if path),
        published_parts=reader.published,
        published_grades=reader.published_grades,
        left_out=Counter(manifest.left_out.values()),
        problems=problems,
    )


def _differences(reader: Reader, parts: Mapping[str, int], grades: list[int]) -> Iterator[str]:
    for part, published in reader.published.items():
        if part in parts and parts[part] not in (published, published + reader.optional_images):
            yield f"part {part} has {parts[part]:,} photographs, not {published:,}"
    whole = parts.keys() == reader.published.keys()
    if whole and reader.published_grades and tuple(grades) != reader.published_grades:
        yield f"the grades' counts are {grades}, not {[*reader.published_grades]}"


def _unreadable(manifest: Manifest) -> Iterator[str]:
    sizes = each_photograph([*manifest.paths.values()], Photograph.size, "Decoding")
    for image, size in zip(manifest.paths, sizes, strict=True):
        if isinstance(size, InputError):
            yield str(size)
            continue
        for path in filter(None, manifest.masks.get(image, {}).values()):
            try:
                decode_mask(path, size[::-1])
            except InputError as error:
                yield str(error)
