"""The one way from a file to pixels. Changing it changes every model's input."""

import io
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


def decode(path: Path) -> Pixels:
    """Decode a photograph: upright by its EXIF tag, 8 bits, RGB, without alpha.

    A truncated or damaged file is an error, never a partly grey picture.
    """
    data = path.read_bytes()
    damaged = f"{path} is damaged, or is not a JPEG, PNG or TIFF image"
    try:
        header = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "TIFF"))
        if header.width * header.height > MAX_PIXELS:
            raise InputError(f"{path} has more than {MAX_PIXELS:,} pixels; reduce it")
        if simplejpeg.is_jpeg(data):
            # OpenCV paints over damage inside a JPEG. The smallest strict decode finds it.
            simplejpeg.decode_jpeg(data, min_height=1, min_width=1, strict=True)
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB)
    except (OSError, ValueError, cv2.error) as error:
        raise InputError(damaged) from error
    if pixels is None:
        raise InputError(damaged)
    return np.asarray(pixels, np.uint8)
