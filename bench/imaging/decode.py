"""The one way from a file to pixels. Changing it changes every model's input."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import simplejpeg
from numpy.typing import NDArray
from PIL import Image

from bench.errors import InputError

Pixels = NDArray[np.uint8]  # (height, width, 3), RGB

MAX_PIXELS = 150_000_000
# Pillow only reads headers here, and the limit above replaces its own.
Image.MAX_IMAGE_PIXELS = None

# No reduction goes below this, so that most readers of a photograph share one decode.
_LEAST_SIDE = 512
_REDUCTIONS = {
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
}


class UnreadableError(InputError):
    """One photograph is at fault, and work on the others can go on."""


class Photograph:
    """A file that is decoded when asked: upright by its EXIF tag, 8 bits, RGB, without alpha.

    A truncated or damaged file is an error, never a partly grey picture.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._decoded: dict[int, Pixels] = {}
        try:
            self._data = path.read_bytes()
        except OSError as error:
            raise UnreadableError(f"{path} cannot be read: {error.strerror}") from error
        self._is_jpeg = simplejpeg.is_jpeg(self._data)
        with self._naming_damage():
            header = Image.open(io.BytesIO(self._data), formats=("JPEG", "PNG", "TIFF"))
            if header.width * header.height > MAX_PIXELS:
                raise UnreadableError(f"{path} has more than {MAX_PIXELS:,} pixels; reduce it")
            self._short_side, self._long_side = sorted(header.size)
            if self._is_jpeg:
                # OpenCV paints over damage inside a JPEG. The smallest strict decode finds it.
                simplejpeg.decode_jpeg(self._data, min_height=1, min_width=1, strict=True)

    def whole(self) -> Pixels:
        return self._decode(1)

    def reduced(self, least_side: int = 0) -> Pixels:
        """For a reader that shrinks it anyway. A JPEG decodes far faster at a half or a quarter."""
        most = self._short_side // max(least_side, _LEAST_SIDE) if self._is_jpeg else 1
        return self._decode(next((factor for factor in _REDUCTIONS if factor <= most), 1))

    def size(self) -> tuple[int, int]:
        """Its whole width and height."""
        sides = self._short_side, self._long_side
        height, width = self.reduced().shape[:2]
        if height == width and sides[0] != sides[1]:
            height, width = self.whole().shape[:2]
        return sides if height > width else (sides[1], sides[0])

    def _decode(self, factor: int) -> Pixels:
        if factor not in self._decoded:
            flags = cv2.IMREAD_COLOR_RGB | _REDUCTIONS.get(factor, 0)
            with self._naming_damage():
                pixels = cv2.imdecode(np.frombuffer(self._data, np.uint8), flags)
                if pixels is None:
                    raise ValueError("OpenCV cannot decode it")
            self._decoded[factor] = np.asarray(pixels, np.uint8)
        return self._decoded[factor]

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, cv2.error) as error:
            raise UnreadableError(
                f"{self._path} is damaged, or is not a JPEG, PNG or TIFF image"
            ) from error


def decode(path: Path) -> Pixels:
    return Photograph(path).whole()
