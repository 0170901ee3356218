from collections import Counter

import cv2
import numpy as np
import pytest
from PIL import Image

from bench import layout
from bench.config.recipe import Step
from bench.datasets import arrays, decoding
from bench.datasets.prepared import ImageIndex, IndexedImage
from bench.errors import InputError


def resized(size):
    return arrays.preprocessed((Step.model_validate({"resize": {"size": size}}),))


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(decoding, "_AHEAD_PER_CORE", 1)
    images = [IndexedImage(image=str(n), path=f"{n}.png", sha256=str(n)) for n in range(10)]
    for number, entry in enumerate(images):
        Image.new("RGB", (20 + number, 12), (number, 0, 0)).save(entry.path)
    return ImageIndex(cohort="cohort", images=images)


def test_each_photograph_is_decoded_once_into_memory_maps(index, monkeypatch):
    decoded, imdecode = [], cv2.imdecode
    monkeypatch.setattr(cv2, "imdecode", lambda *x: decoded.append(x[0].tobytes()) or imdecode(*x))
    arrays.build_views(index, [resized(4), resized(8), arrays.SOURCE_SIZE])
    loaded = arrays.load_view(index, resized(8))
    assert isinstance(loaded, np.memmap)
    assert loaded.shape == (10, 8, 8, 3)
    assert loaded[:, 0, 0, 0].tolist() == list(range(10))
    assert arrays.load_view(index, arrays.SOURCE_SIZE)[3].tolist() == [23, 12]
    assert Counter(decoded) == Counter(entry.path.read_bytes() for entry in index.images)


def test_a_changed_photograph_is_never_read_from_an_old_array(index):
    arrays.load_view(index, resized(4))
    Image.new("RGB", (9, 9), (99, 0, 0)).save("0.png")
    changed = index.images[0].model_copy(update={"sha256": "new"})
    index = ImageIndex(cohort="cohort", images=(changed, *index.images[1:]))
    assert arrays.load_view(index, resized(4))[0, 0, 0, 0] == 99
    arrays.remove_other_views(index, [resized(4)])
    assert len(list((layout.ARRAYS / "cohort").iterdir())) == 1


def test_every_damaged_file_is_named_and_no_array_is_left(index):
    for entry in (index.images[0], index.images[7]):
        entry.path.write_text("not a picture")
    with pytest.raises(InputError, match=r"0.png is damaged.*\n.*7.png is damaged"):
        arrays.load_view(index, resized(4))
    assert not list((layout.ARRAYS / "cohort").iterdir())
