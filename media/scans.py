"""A scan as it looked on paper: upright, in proportion and in its true greys."""

import io
import re
from pathlib import Path
from typing import IO

from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base as Tag

from pagelens.media.sources import PictureError
from pagelens.scoring.core import limits
from pagelens.scoring.readers.formats.parquet import picture_in

_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "GIF", "JPEG2000", "AVIF", "PPM")
_OTHER_FORMATS = {
    "HEIC": rb".{4}ftyp(he[iv][cxms]|m[is]f1.{4,20}he[iv][cx])",
    "JPEG XL": rb"\xff\x0a|.{4}JXL ",
    "JPEG XR": rb"II\xbc",
    "JBIG2": rb"\x97JB2",
    "DjVu": rb"AT&TFORM",
    "DICOM": rb".{128}DICM",
    "Photoshop": rb"8BPS",
    "PostScript": rb"%!PS|\xc5\xd0\xd3\xc6",
    "PCX": rb"\x0a[\x00-\x05]\x01|\xb1\x68\xde\x3a",
    "SVG": rb"\s*(<\?xml.*)?<svg",
    "HTML": rb"(?i)\s*<(!doctype html|html)",
    "ZIP or Office": rb"PK\x03\x04",
}
_QUARTER_TURNS = (5, 6, 7, 8)
_MOST_STRETCH = 4.5  # a fax has 408 × 98 dots to the inch at most; a larger ratio is a wrong tag
_USUAL_WHITES = (1, 2**8 - 1, 2**12 - 1, 2**16 - 1)

Image.MAX_IMAGE_PIXELS = None  # `check_pixels` holds our own limit, and names it


def read_scan(path: Path, page: int, box: tuple[int, int]) -> Image.Image:
    """In grey or RGB, and no larger than the box."""
    in_table = path.suffix.lower() == ".parquet"
    # Given a path, Pillow maps an uncompressed TIFF into memory, and garbles one that is stored on its side.
    with _row_of(path, page) if in_table else path.open("rb") as stream, _opened(stream) as file:
        try:
            file.seek(0 if in_table else page - 1)
        except EOFError as error:
            raise PictureError(f"The file has no page {page:,}.") from error
        check_pixels(*file.size)
        file.draft(None, (box[0], box[0]))
        stretch = _pixel_height(file)
        ImageOps.exif_transpose(file, in_place=True)
        picture = _flattened(file)
    if stretch == 1:
        picture.thumbnail(box, Image.Resampling.LANCZOS)
        return picture
    width, height = picture.width / min(stretch, 1), picture.height * max(stretch, 1)
    scale = min(1, box[0] / width, box[1] / height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return picture.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)


def check_pixels(width: int, height: int) -> None:
    if width * height > limits.IMAGE_PIXELS:
        raise PictureError(
            f"The image has {width:,} × {height:,} pixels, past the limit of {limits.IMAGE_PIXELS:,}."
        )


def _row_of(table: Path, row: int) -> IO[bytes]:
    if not (content := picture_in(table, row)):
        raise PictureError(f"Row {row:,} of the Parquet file holds no picture.")
    return io.BytesIO(content)


def _opened(stream: IO[bytes]) -> Image.Image:
    start = stream.read(512)
    try:
        return Image.open(stream, formats=_FORMATS)
    except (UnidentifiedImageError, RuntimeError, ValueError) as error:
        if unread := _unread_format(start, stream):
            raise PictureError(f"{unread} files are not read. Save it as PNG, JPEG or PDF.") from error
        raise


def _unread_format(start: bytes, stream: IO[bytes]) -> str:
    """The name of a format that is not read. Nothing for a file that seems to be damaged."""
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, start, re.DOTALL):
            return name
    if start.startswith((b"II*\0", b"MM\0*")):
        tags = Image.Exif()
        stream.seek(0)
        tags.load_from_fp(stream)
        if Tag.ImageWidth in tags and (Tag.StripByteCounts in tags or Tag.TileByteCounts in tags):
            bits, compression = tags.get(Tag.BitsPerSample, 1), tags.get(Tag.Compression, 1)
            return f"Such TIFF (bits per sample {bits}, compression {compression})"
    return ""


def _pixel_height(file: Image.Image) -> float:
    """The height of an upright pixel, where its width is 1. A fax has half as many rows as columns."""
    tags = file.getexif()
    if file.format == "TIFF":
        densities = tags.get(Tag.XResolution, 0), tags.get(Tag.YResolution, 0)
    else:
        densities = next(
            (file.info[key] for key in ("jfif_density", "dpi", "aspect") if key in file.info), (0, 0)
        )
    across, down = map(float, densities)
    if tags.get(Tag.Orientation) in _QUARTER_TURNS:
        across, down = down, across
    if across > 0 and down > 0 and 1.01 < max(across / down, down / across) < _MOST_STRETCH:
        return across / down
    return 1


def _flattened(picture: Image.Image) -> Image.Image:
    """Convert to 8 bits on white. One-bit scans must be grey before they shrink, or thin lines vanish."""
    if picture.mode.startswith(("I", "F")):
        return _eight_bits(picture)
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        return Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    return picture.convert("L" if picture.mode in ("1", "L") else "RGB")


def _eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow leaves deep greys as they are stored: it neither scales them nor heeds that zero is white."""
    tags = getattr(picture, "tag_v2", {})
    if picture.mode.startswith("I;16"):
        values = picture.convert("I").convert("F")
        largest = 2 ** tags.get(Tag.BitsPerSample, (16,))[0] - 1
    else:
        # Floats and 32-bit integers state no range, so it is the usual one that the values fit.
        values = picture.convert("F")
        brightest = max(values.getextrema())
        largest = next((white for white in _USUAL_WHITES if brightest <= 1.5 * white), brightest)  # type: ignore[operator]
    scale = 255 / largest
    grey = values.point(lambda value: value * scale + 0.5).convert("L")
    return ImageOps.invert(grey) if tags.get(Tag.PhotometricInterpretation) == 0 else grey
