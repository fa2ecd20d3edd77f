"""One page, stored in many ways, is always drawn the same."""

import struct

import numpy as np
import pytest
from PIL import Image, ImageDraw

from pagelens.media.render import read_page
from pagelens.media.sources import PictureError

PAGE = Image.new("L", (340, 440), 245)
ImageDraw.Draw(PAGE).ellipse((30, 30, 190, 190), fill=20)
GREYS = np.asarray(PAGE) / 255
# For each orientation tag, the turn that stores an upright page in that way.
TURNS = {2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}


def assert_is_the_page(path):
    drawn = read_page(path, 1, 170).convert("L")
    assert drawn.size == (170, 220)
    assert np.abs(np.asarray(drawn, float) - np.asarray(PAGE.reduce(2))).mean() < 2


def raw_tiff(data, bits, photometric=1, compression=1):
    tags = {256: 340, 257: 440, 258: bits, 259: compression, 262: photometric, 273: 98, 279: len(data)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4) + data


@pytest.mark.parametrize("orientation", TURNS)
@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("raw.tif", "L", {}),
        ("packed.tif", "L", {"compression": "tiff_lzw"}),
        ("transparent.png", "RGBA", {}),
        ("photo.jpg", "RGB", {}),
    ],
)
def test_a_turned_scan_with_oblong_pixels(tmp_path, orientation, name, mode, options):
    stored = PAGE.resize((340, 220)).transpose(TURNS[orientation]).convert(mode)
    exif = Image.Exif()
    exif[274] = orientation
    stored.save(tmp_path / name, exif=exif, dpi=(100, 200) if orientation > 4 else (200, 100), **options)
    assert_is_the_page(tmp_path / name)


@pytest.mark.parametrize("unit", [1, 2, 3], ids=["no unit", "inch", "centimetre"])
@pytest.mark.parametrize("rows", [98, 196, 391])
def test_every_fax_resolution(tmp_path, unit, rows):
    stored = PAGE.resize((340, round(440 * rows / 204)))
    stored.save(tmp_path / "fax.tif", resolution_unit=unit, x_resolution=204, y_resolution=rows)
    assert_is_the_page(tmp_path / "fax.tif")


@pytest.mark.parametrize(
    ("white", "dtype"), [(1, "f4"), (255, "f4"), (65535, "i4"), (65535, "<u2"), (65535, ">u2")]
)
def test_deep_greys(tmp_path, white, dtype):
    Image.fromarray((GREYS * white).astype(dtype)).save(tmp_path / "deep.tif")
    assert_is_the_page(tmp_path / "deep.tif")


def test_twelve_bits_and_white_as_zero(tmp_path):
    bits = np.unpackbits((GREYS * 4095).astype(">u2").view(np.uint8)).reshape(-1, 16)[:, 4:]
    (tmp_path / "12.tif").write_bytes(raw_tiff(np.packbits(bits).tobytes(), 12))
    (tmp_path / "16.tif").write_bytes(raw_tiff(((1 - GREYS) * 65535).astype("<u2").tobytes(), 16, 0))
    assert_is_the_page(tmp_path / "12.tif")
    assert_is_the_page(tmp_path / "16.tif")


@pytest.mark.parametrize("suffix", ["jp2", "j2k", "avif", "pgm"])
def test_rarer_formats(tmp_path, suffix):
    PAGE.save(tmp_path / f"scan.{suffix}")
    assert_is_the_page(tmp_path / f"scan.{suffix}")


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic", "HEIC"),
        (b"\xff\x0a\xfa\x7f", "JPEG XL"),
        (b"AT&TFORM\0\0\0\0DJVU", "DjVu"),
        (b"<!DOCTYPE html><title>Sign in</title>", "HTML"),
        (raw_tiff(bytes(99), 8, compression=34712), "compression 34712"),
    ],
)
def test_a_format_that_is_not_read_is_named(tmp_path, content, named):
    (tmp_path / "scan.jpg").write_bytes(content)
    with pytest.raises(PictureError, match=f"{named}.* not read"):
        read_page(tmp_path / "scan.jpg", 1, 160)
