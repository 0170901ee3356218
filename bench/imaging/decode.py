"""The one way from a file to pixels. Changing it changes every model's input."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import simplejpeg
from cv2.typing import MatLike
from numpy.typing import NDArray
from PIL import ExifTags, Image

from bench.errors import InputError

Pixels = NDArray[np.uint8]  # (height, width, 3), RGB

MAX_PIXELS = 150_000_000
# Pillow only reads headers here, and the limit above replaces its own.
Image.MAX_IMAGE_PIXELS = None

_JPEG_START = b"\xff\xd8"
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
        self._is_jpeg = self._data.startswith(_JPEG_START)
        with self._naming_damage():
            header = Image.open(io.BytesIO(self._data), formats=("JPEG", "PNG", "TIFF"))
            if header.width * header.height > MAX_PIXELS:
                raise UnreadableError(f"{path} has more than {MAX_PIXELS:,} pixels; reduce it")
            self._stored_size = header.size
            self._is_plain_jpeg = self._is_jpeg and header.mode == "RGB" and _is_upright(header)

    def whole(self) -> Pixels:
        return self._decode(1)

    def reduced(self, least_side: int = 0) -> Pixels:
        """For a reader that shrinks it anyway. A JPEG decodes far faster at a half or a quarter."""
        most = min(self._stored_size) // max(least_side, _LEAST_SIDE) if self._is_jpeg else 1
        return self._decode(next((factor for factor in _REDUCTIONS if factor <= most), 1))

    def size(self) -> tuple[int, int]:
        """Its whole width and height."""
        short, long = sorted(self._stored_size)
        height, width = self.reduced().shape[:2]
        if height == width and short != long:
            height, width = self.whole().shape[:2]
        return (short, long) if height > width else (long, short)

    def _decode(self, factor: int) -> Pixels:
        if factor not in self._decoded:
            with self._naming_damage():
                self._decoded[factor] = np.asarray(self._pixels(factor), np.uint8)
        return self._decoded[factor]

    def _pixels(self, factor: int) -> MatLike:
        if self._is_jpeg:
            # OpenCV paints over damage inside a JPEG. This finds it, but reads no EXIF tag.
            width, height = (side // factor for side in self._stored_size)
            strict: Pixels = simplejpeg.decode_jpeg(
                self._data, min_height=height, min_width=width, strict=True
            )
            if self._is_plain_jpeg:
                return strict
        flags = cv2.IMREAD_COLOR_RGB | _REDUCTIONS.get(factor, 0)
        if (pixels := cv2.imdecode(np.frombuffer(self._data, np.uint8), flags)) is None:
            raise ValueError("OpenCV cannot decode it")
        return pixels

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


def _is_upright(header: Image.Image) -> bool:
    try:
        return bool(header.getexif().get(ExifTags.Base.Orientation, 1) == 1)
    except (SyntaxError, ValueError, struct.error):
        return False  # OpenCV reads what it can of malformed tags
