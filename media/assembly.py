"""The PDFs of assembled packets. PyMuPDF is not thread-safe, so this runs in the rendering processes.

Each page is drawn on a new one, which leaves its bookmarks, labels, field names and metadata behind.
"""

import io
from collections.abc import Sequence
from pathlib import Path
from random import Random

import pymupdf
from PIL import Image

from pagelens.media.extraction import extracted
from pagelens.media.render import page_count, read_page
from pagelens.media.scanner import scanned, stored_scan
from pagelens.media.sources import PictureError
from pagelens.scoring.core import limits

_SCAN_WIDTH, _FAX_HEIGHT = 2550, 1100  # in pixels: a letter page at 300 and at 100 dots to the inch
_LETTER_HEIGHT = 792
_DRIFT = 0.01


def single(path: Path, pages: Sequence[int]) -> tuple[bytes, int]:
    """A PDF of these pages of a PDF or scan, or of all if none is given, and the number of its pages."""
    pdf = pymupdf.open()
    try:
        if path.suffix.lower() == ".pdf":
            _add_pdf_pages(pdf, path, pages or range(1, page_count(path) + 1))
        else:
            for page in pages or range(1, _frame_count(path) + 1):
                _add_picture(pdf, read_page(path, page, _SCAN_WIDTH))
        return _saved(pdf), pdf.page_count
    except PictureError:
        raise
    except Exception as error:  # decoders raise anything from SyntaxError to MemoryError
        raise PictureError("The file cannot be read: it is damaged or cut short.") from error


def packet(singles: Sequence[bytes], sheets: Sequence[tuple[int, str]], seed: str) -> bytes:
    """One PDF. Each sheet names a page of the joined singles, from 1, and what is done to it."""
    rng, pdf = Random(seed), pymupdf.open()
    sources = [pymupdf.open(stream=content) for content in singles]
    places = [(source, index) for source in sources for index in range(source.page_count)]
    for number, treatment in sheets:
        source, index = places[number - 1]
        page = source[index]
        if treatment in ("faxed", "back"):
            scan = scanned(_greys(page, is_blank=treatment == "back"), rng, _DRIFT)
            sheet = pdf.new_page(width=page.rect.width, height=page.rect.height)
            sheet.insert_image(sheet.rect, xref=stored_scan(pdf, scan), keep_proportion=False)
        else:
            _redraw(pdf, page, rng.choice((90, 180, 270)) if treatment == "turned" else 0)
    if len(content := _saved(pdf)) > limits.PDF_BYTES:
        raise PictureError(limits.too_large("The PDF", len(content), limits.PDF_BYTES))
    return content


def _greys(page: pymupdf.Page, *, is_blank: bool) -> Image.Image:
    zoom = pymupdf.Matrix(scale := _FAX_HEIGHT / max(page.rect.width, page.rect.height), scale)
    if is_blank:
        box = (page.rect * zoom).irect
        return Image.new("L", (box.width, box.height), 255)
    pixmap = page.get_pixmap(matrix=zoom, colorspace=pymupdf.csGRAY)
    return Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)


def _frame_count(path: Path) -> int:
    if path.suffix.lower() not in (".tif", ".tiff"):
        return 1
    with Image.open(path) as file:
        return getattr(file, "n_frames", 1)


def _add_pdf_pages(pdf: pymupdf.Document, path: Path, pages: Sequence[int]) -> None:
    ascending = sorted(pages)
    source = pymupdf.open(stream=extracted(path, "", ascending)[0])
    # A new page has no layers, so it would show the hidden ones.
    if not all(layer["on"] for layer in source.get_ocgs().values()):
        for page in pages:
            _add_picture(pdf, read_page(path, page, _SCAN_WIDTH))
        return
    source.bake()  # filled-in fields and stamps become part of the page
    source = pymupdf.open(stream=source.tobytes())
    indexes = {page: index for index, page in enumerate(ascending)}
    for page in pages:
        _redraw(pdf, source[indexes[page]], 0)


def _redraw(pdf: pymupdf.Document, page: pymupdf.Page, degrees: int) -> None:
    """Add the page with its content turned clockwise. The new page has no rotation flag."""
    degrees += page.rotation
    if page.rotation:
        page.set_rotation(0)
    box = page.rect * pymupdf.Matrix(degrees)
    sheet = pdf.new_page(width=box.width, height=box.height)
    if page.get_contents():
        sheet.show_pdf_page(sheet.rect, page.parent, page.number, rotate=-degrees)


def _add_picture(pdf: pymupdf.Document, picture: Image.Image) -> None:
    scale = _LETTER_HEIGHT / max(picture.size)
    sheet = pdf.new_page(width=picture.width * scale, height=picture.height * scale)
    if {colour for _, colour in picture.getcolors(2) or ()} == {0, 255}:
        sheet.insert_image(sheet.rect, xref=stored_scan(pdf, picture.convert("1")))
    else:
        picture.save(encoded := io.BytesIO(), "JPEG", quality=90, comment="")
        sheet.insert_image(sheet.rect, stream=encoded.getvalue())


def _saved(pdf: pymupdf.Document) -> bytes:
    return bytes(pdf.tobytes(garbage=1, deflate=True, no_new_id=True))  # a new id would differ on every run
