import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from bench.config.recipe import Step
from bench.errors import InputError
from bench.imaging.decode import Photograph, decode
from bench.imaging.preprocessing import photograph_preprocessor, preprocessor
from bench.imaging.traits import traits
from tests.samples import photograph

PIXELS = photograph(0)[20:-20]


@pytest.mark.parametrize("name", ["a.png", "a.tif", "é ü.PNG"])
def test_lossless_files_give_their_rgb_pixels(tmp_path, name):
    Image.fromarray(PIXELS).save(tmp_path / name)
    assert (decode(tmp_path / name) == PIXELS).all()


@pytest.mark.parametrize("mode", ["L", "RGBA", "P"])
def test_other_modes_become_rgb(tmp_path, mode):
    image = Image.fromarray(PIXELS).convert(mode)
    image.save(tmp_path / "a.png")
    assert (decode(tmp_path / "a.png") == np.array(image.convert("RGB"))).all()


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("progressive", [False, True])
def test_sound_jpegs_pass_the_damage_check(tmp_path, mode, progressive):
    image = Image.fromarray(PIXELS).convert(mode)
    image.save(tmp_path / "a.jpg", quality=95, progressive=progressive)
    assert np.abs(decode(tmp_path / "a.jpg") - np.array(image.convert("RGB"), int)).mean() < 3


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_sixteen_bits_are_scaled_not_clipped(tmp_path, name):
    cv2.imwrite(tmp_path / name, PIXELS[..., ::-1].astype(np.uint16) * 257)
    assert (decode(tmp_path / name) == PIXELS).all()
    cv2.imwrite(tmp_path / name, PIXELS[..., 0].astype(np.uint16) * 257)
    assert (decode(tmp_path / name) == PIXELS[..., :1]).all()


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied(tmp_path, name, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(PIXELS).save(tmp_path / name, exif=exif)
    upright = np.array(ImageOps.exif_transpose(Image.open(tmp_path / name)), int)
    assert np.abs(decode(tmp_path / name) - upright).mean() < 0.5


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
@pytest.mark.parametrize("share_kept", [0, 0.02, 0.6])
def test_a_truncated_file_is_named(tmp_path, name, share_kept):
    path = tmp_path / name
    Image.fromarray(PIXELS).save(path)
    path.write_bytes(path.read_bytes()[: int(share_kept * path.stat().st_size)])
    with pytest.raises(InputError, match=f"{name} is damaged"):
        decode(path)


def test_damage_inside_a_jpeg_is_named(tmp_path):
    path = tmp_path / "a.jpg"
    Image.fromarray(PIXELS).save(path, quality=95)
    data = path.read_bytes()
    path.write_bytes(data[:3000] + data[5000:])
    with pytest.raises(InputError, match="is damaged"):
        decode(path)


def test_a_huge_image_is_refused(tmp_path):
    Image.new("1", (13_000, 12_000)).save(tmp_path / "a.png")
    with pytest.raises(InputError, match="more than 150,000,000 pixels"):
        decode(tmp_path / "a.png")


@pytest.mark.parametrize("size", [(2150, 1100), (1100, 1099), (1024, 1024), (600, 400)])
@pytest.mark.parametrize("orientation", [1, 6])
def test_a_reduced_jpeg_is_upright_and_knows_its_whole_size(tmp_path, size, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(PIXELS).resize(size).save(tmp_path / "a.jpg", exif=exif)
    file, whole = Photograph(tmp_path / "a.jpg"), decode(tmp_path / "a.jpg")
    assert file.size() == whole.shape[1::-1]
    reduced = file.reduced()
    assert len(reduced) == (len(whole) if min(size) < 1024 else (len(whole) + 1) // 2)
    shrunk = cv2.resize(whole, reduced.shape[1::-1], interpolation=cv2.INTER_AREA)
    assert np.abs(reduced - shrunk.astype(int)).mean() < 1
    assert file.reduced(600).shape == whole.shape


@pytest.mark.parametrize(
    ("steps", "reduces"),
    [
        ([{"resize": {"size": 64}}], True),
        ([{"resize": {"size": 64, "interpolation": "bilinear"}}], False),
        ([{"median_blur": {"size": 3}}, {"resize": {"size": 64}}], False),
    ],
)
def test_only_steps_that_start_by_averaging_get_a_reduced_decode(tmp_path, steps, reduces):
    Image.fromarray(PIXELS).resize((2300, 2100)).save(tmp_path / "a.jpg")
    steps = tuple(map(Step.model_validate, steps))
    exact = preprocessor(steps)(decode(tmp_path / "a.jpg"))
    difference = photograph_preprocessor(steps)(Photograph(tmp_path / "a.jpg")) - exact.astype(int)
    assert difference.any() == reduces
    assert np.abs(difference).mean() < 0.5


@pytest.mark.parametrize("size", [(1, 1), (5, 3), (333, 217), (1031, 1025)])
@pytest.mark.parametrize("subsampling", [0, 1, 2])
@pytest.mark.parametrize("exif", [b"", b"Exif\0\0not a directory of tags", b"Exif\0\0II*\0"])
def test_either_decoder_gives_a_jpeg_the_same_pixels(tmp_path, size, subsampling, exif):
    Image.fromarray(PIXELS).resize(size).save(
        tmp_path / "a.jpg", subsampling=subsampling, exif=exif, dpi=(72, 72)
    )
    assert np.array_equal(decode(tmp_path / "a.jpg"), cv2.imread(tmp_path / "a.jpg")[..., ::-1])


def test_bytes_after_a_jpegs_end_neither_spoil_it_nor_hide_its_damage(tmp_path):
    Image.fromarray(PIXELS).save(path := tmp_path / "a.jpg")
    data, pixels = path.read_bytes(), decode(path)
    path.write_bytes(data + b"\0\0a camera's notes")
    assert np.array_equal(decode(path), pixels)
    path.write_bytes(data[: len(data) // 2] + b"\xff\xd9\0\0")
    with pytest.raises(InputError, match="is damaged"):
        decode(path)


def test_a_reduced_decode_measures_as_the_whole_photograph_does(tmp_path):
    large = cv2.resize(PIXELS, (2400, 2100), interpolation=cv2.INTER_CUBIC)
    noise = np.random.default_rng(0).integers(8, size=large.shape, dtype=np.uint8)
    Image.fromarray(cv2.add(large, noise)).save(tmp_path / "a.jpg", quality=95)
    file = Photograph(tmp_path / "a.jpg")
    reduced, whole = traits(file.reduced()), traits(file.whole())
    assert reduced["sharpness"] == pytest.approx(whole["sharpness"], rel=0.35)
    assert reduced["grey_mean"] == pytest.approx(whole["grey_mean"], rel=0.02)
