"""A page of a PDF or a scan as a picture. PyMuPDF is not thread-safe, so the app calls this in workers."""

import functools
import io
from pathlib import Path

import pymupdf
from PIL import Image, ImageOps

from pagelens.media.sources import PictureError
from pagelens.scoring import limits

_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "GIF")
_TALLEST = 2  # times the width, which limits the picture of a long receipt

Image.MAX_IMAGE_PIXELS = None  # `read_page` holds our own limit, and names it


def jpeg(path: Path, version: str, page: int, width: int) -> bytes:
    encoded = io.BytesIO()
    read_page(path, page, width, version).save(encoded, "JPEG", quality=80)
    return encoded.getvalue()


def page_count(path: Path, version: str = "") -> int:
    return int(_open_pdf(path, version).page_count)


def read_page(path: Path, page: int, width: int, version: str = "") -> Image.Image:
    """In grey or RGB, upright, and at most `width` wide. Pages count from 1."""
    try:
        if path.suffix.lower() == ".pdf" or _starts_like_pdf(path):
            return _pdf_page(_open_pdf(path, version), page, width)
        return _scan(path, page, width)
    except PictureError:
        raise
    except Exception as error:  # decoders raise anything from SyntaxError to MemoryError
        reason = error.strerror if isinstance(error, OSError) else None
        raise PictureError(f"The file cannot be read: {reason or 'it is damaged or cut short'}.") from error


def _starts_like_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(5) == b"%PDF-"


@functools.lru_cache(maxsize=4)
def _open_pdf(path: Path, version: str) -> pymupdf.Document:
    """Open a PDF. `version` is part of the cache key, so that a changed file is opened again."""
    try:
        size = path.stat().st_size
        if size > limits.PDF_BYTES:
            raise PictureError(limits.too_large("The PDF", size, limits.PDF_BYTES))
        if not size:
            raise PictureError("The PDF is an empty file.")
        pdf = pymupdf.open(path, filetype="pdf")
    except (OSError, RuntimeError) as error:
        raise PictureError("The PDF cannot be opened: it is damaged, cut short, or no PDF.") from error
    if pdf.needs_pass:
        raise PictureError("The PDF is encrypted. Save a copy without the password.")
    if not pdf.is_pdf or not pdf.page_count:
        raise PictureError("The PDF has no pages: it is damaged, cut short, or no PDF.")
    return pdf


def _pdf_page(pdf: pymupdf.Document, number: int, width: int) -> Image.Image:
    if not 1 <= number <= pdf.page_count:
        raise PictureError(f"The PDF has no page {number:,}. Its last is {pdf.page_count:,}.")
    page = pdf[number - 1]
    for _, _, across, down, *_ in page.get_images():
        _check_pixels(across, down)
    scale = min(width / page.rect.width, _TALLEST * width / page.rect.height)
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), alpha=False)
    return Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples_mv)


def _scan(path: Path, page: int, width: int) -> Image.Image:
    with Image.open(path, formats=_FORMATS) as file:
        try:
            file.seek(page - 1)
        except EOFError as error:
            raise PictureError(f"The file has no page {page:,}.") from error
        _check_pixels(*file.size)
        across, down = map(float, file.info.get("dpi", (0, 0)))
        file.draft(None, (width, width))
        picture = _flattened(file)
        # A fax has half as many rows to the inch as columns.
        if across and down and 1.2 < across / down < 4:
            picture = picture.resize((picture.width, round(picture.height * across / down)))
        picture = ImageOps.exif_transpose(picture)
    picture.thumbnail((width, _TALLEST * width), Image.Resampling.LANCZOS)
    return picture


def _flattened(picture: Image.Image) -> Image.Image:
    """Convert to 8 bits on white. One-bit scans must be grey before they shrink, or thin lines vanish."""
    if picture.mode.startswith("I;16"):
        return picture.convert("I").point(lambda value: value / 257).convert("L")
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        return Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    return picture.convert("L" if picture.mode in ("1", "L", "I", "F") else "RGB")


def _check_pixels(width: int, height: int) -> None:
    if width * height > limits.IMAGE_PIXELS:
        raise PictureError(
            f"The image has {width:,} × {height:,} pixels, past the limit of {limits.IMAGE_PIXELS:,}."
        )
