"""A page of a PDF or a scan as a picture. PyMuPDF is not thread-safe, so the app calls this in workers."""

import functools
import io
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import pymupdf
from PIL import Image

from pagelens.media.scans import check_pixels, read_scan
from pagelens.media.sources import PictureError
from pagelens.scoring.core import limits

_TALLEST = 2  # times the width, which limits the picture of a long receipt


def jpeg(path: Path, version: str, page: int, width: int) -> bytes:
    encoded = io.BytesIO()
    read_page(path, page, width, version).save(encoded, "JPEG", quality=80)
    return encoded.getvalue()


def page_count(path: Path, version: str = "") -> int:
    return int(_open_pdf(path, version).page_count)


def bookmarks(path: Path, version: str = "") -> list[tuple[int, str, int | None]]:
    """Each bookmark's level, title and page. One that leads to another file, or nowhere, has no page."""
    pdf = _open_pdf(path, version)
    try:
        outline = pdf.get_toc(simple=False)
    except Exception as error:  # as in `read_page`
        raise _unreadable(error) from error
    within, pages = (pymupdf.LINK_GOTO, pymupdf.LINK_NAMED), range(1, pdf.page_count + 1)
    return [
        (level, title.strip(), page if link["kind"] in within and page in pages else None)
        for level, title, page, link in outline
    ]


def is_scanned(path: Path, version: str = "") -> bool:
    """Whether a picture covers most of the page, on most of five pages. Text from OCR changes nothing."""
    pdf = _open_pdf(path, version)

    def is_covered(page: pymupdf.Page) -> bool:
        areas = [abs(pymupdf.Rect(picture["bbox"])) for picture in page.get_image_info()]
        return bool(sum(areas) > abs(page.rect) / 2)

    sampled = {(pdf.page_count - 1) * step // 4 for step in range(5)}
    try:
        return 2 * sum(is_covered(pdf[index]) for index in sampled) > len(sampled)
    except Exception as error:  # as in `read_page`
        raise PictureError("The PDF cannot be read: it is damaged or cut short.") from error


def read_page(path: Path, page: int, width: int, version: str = "") -> Image.Image:
    """In grey or RGB, upright, and at most `width` wide. Pages count from 1."""
    try:
        if path.suffix.lower() == ".pdf" or _starts_like_pdf(path):
            return _pdf_page(_open_pdf(path, version), page, width)
        return read_scan(path, page, (width, _TALLEST * width))
    except PictureError:
        raise
    except Exception as error:  # decoders raise anything from SyntaxError to MemoryError
        raise _unreadable(error) from error


def page_text(path: Path, page: int, version: str = "") -> str:
    """A PDF page's text layer. A picture has none."""
    try:
        if path.suffix.lower() == ".pdf" or _starts_like_pdf(path):
            return str(_page_of(_open_pdf(path, version), page).get_text())
    except PictureError:
        raise
    except Exception as error:  # as in `read_page`
        raise _unreadable(error) from error
    return ""


class Word(NamedTuple):
    text: str
    gap: str
    """The space or line break after it."""
    box: tuple[float, float, float, float]
    """Its left, top, width and height on the page as it is shown."""


def page_words(path: Path, page: int, version: str = "") -> tuple[tuple[float, float], list[Word]]:
    """A PDF page's size, and the words of its text layer."""
    sheet = _page_of(_open_pdf(path, version), page)
    try:
        found, turn = sheet.get_text("words"), sheet.rotation and sheet.rotation_matrix
    except Exception as error:  # as in `read_page`
        raise _unreadable(error) from error
    words = []
    for word, after in zip_longest(found, found[1:]):
        left, top, right, bottom = pymupdf.Rect(word[:4]) * turn if turn else word[:4]
        # The cells of a table's row are lines of their own, which stand at one height.
        is_beside = after and (after[5:7] == word[5:7] or abs(after[3] - word[3]) < 1)
        words.append(Word(word[4], " " if is_beside else "\n", (left, top, right - left, bottom - top)))
    return (sheet.rect.width, sheet.rect.height), words


def _unreadable(error: Exception) -> PictureError:
    reason = error.strerror if isinstance(error, OSError) else None
    return PictureError(f"The file cannot be read: {reason or 'it is damaged or cut short'}.")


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


def _page_of(pdf: pymupdf.Document, number: int) -> pymupdf.Page:
    if not 1 <= number <= pdf.page_count:
        raise PictureError(f"The PDF has no page {number:,}. Its last is {pdf.page_count:,}.")
    return pdf[number - 1]


def _pdf_page(pdf: pymupdf.Document, number: int, width: int) -> Image.Image:
    page = _page_of(pdf, number)
    for _, _, across, down, *_ in page.get_images():
        check_pixels(across, down)
    scale = min(width / page.rect.width, _TALLEST * width / page.rect.height)
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), alpha=False)
    return Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples_mv)
