"""The photographs that a site may show, where their datasets are present."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image

from bench import layout
from bench.config.load import load_study
from bench.console import say
from bench.datasets.manifest import Manifest
from bench.datasets.readers import READERS, read_dataset
from bench.errors import InputError
from bench.imaging.decode import Photograph, Pixels
from bench.imaging.frame import rescale
from bench.results.documents import read_document
from bench.site.output import Output


@dataclass(frozen=True)
class Picture:
    address: str
    width: int
    height: int


class Photographs:
    def __init__(self, output: Output, private: bool) -> None:
        self._output = output
        self._private = private
        self._study = load_study() if layout.PARAMS.is_file() else None
        audit = read_document(layout.IMAGES)
        self._dataset_of = {name: cohort["dataset"] for name, cohort in audit["cohorts"].items()}
        self._datasets = audit["datasets"]
        self._manifest = cache(self._read)
        self.reduced: Callable[[Path, int], Pixels] = cache(_reduced)

    def may_show(self, cohort: str) -> bool:
        """Whether its photographs, masks and image names may stand on this site."""
        return self._private or self._datasets[self._dataset_of[cohort]]["showable"]

    def credit(self, cohort: str) -> str:
        dataset = self._datasets[self._dataset_of[cohort]]
        return f"Photographs: {'. '.join(filter(None, [dataset['citation'], dataset['terms']]))}."

    def of(self, cohort: str) -> Manifest | None:
        """The cohort's dataset, if it may be shown and is here."""
        return self._manifest(self._dataset_of[cohort]) if self.may_show(cohort) else None

    def add(self, pixels: Pixels) -> Picture:
        encoded = io.BytesIO()
        Image.fromarray(pixels).save(encoded, "JPEG", quality=85)
        return Picture(self._add(encoded.getvalue(), "jpg"), *pixels.shape[1::-1])

    def add_drawing(self, svg: str) -> str:
        return self._add(svg.encode(), "svg")

    def _add(self, content: bytes, suffix: str) -> str:
        return self._output.add(
            f"pictures/{hashlib.sha256(content).hexdigest()[:16]}.{suffix}", content
        )

    def _read(self, name: str) -> Manifest | None:
        study = self._study
        if study is None or not (dataset := study.datasets.get(name)) or not dataset.path.is_dir():
            return None
        # By today's params.yaml too, in case the name now stands for other photographs.
        if not (self._private or name in study.synthetic or READERS[dataset.reader.name].showable):
            return None
        try:
            return read_dataset(dataset)
        except InputError as error:
            say(f"The site shows no photograph of {name}: {error}")
            return None


def _reduced(path: Path, side: int) -> Pixels:
    image = Photograph(path).reduced(side)
    return rescale(image, min(1, side / max(image.shape)))
