"""Sheets and scans, bound into a PDF."""

from collections.abc import Iterable, Sequence

import pymupdf
from PIL import Image

from pagelens.media.scanner import stored_scan
from pagelens.tools.demo.sheet import FONTS, HEIGHT, WIDTH, Sheet, Text


def rendered(page: pymupdf.Page, dpi: int) -> Image.Image:
    picture = page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY)
    return Image.frombytes("L", (picture.width, picture.height), picture.samples)


class Binder:
    def __init__(self) -> None:
        self._document = pymupdf.open()
        fonts = "".join(
            f"/{font}<</Type/Font/Subtype/Type1/BaseFont/{pymupdf.Base14_fontdict[font]}"
            "/Encoding/WinAnsiEncoding>>"
            for font in FONTS
        )
        self._fonts = self._add_object(f"<<{fonts}>>")

    def add_sheet(self, sheet: Sheet) -> None:
        self._add_page(sheet.operators)

    def add_scan(self, scan: Image.Image, hidden_text: Sequence[Text]) -> None:
        """A 1-bit picture of a page, with invisible text over it as OCR software leaves it."""
        picture = stored_scan(self._document, scan)
        operators = [f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm/Scan Do Q 3 Tr"]
        operators += [text.operators() for text in hidden_text]
        self._add_page(operators, f"/XObject<</Scan {picture} 0 R>>")

    def render_last_page(self, dpi: int) -> Image.Image:
        return rendered(self._document[-1], dpi)

    def to_bytes(self) -> bytes:
        # A new id would differ on every run.
        return bytes(self._document.tobytes(garbage=2, deflate=True, use_objstms=True, no_new_id=True))

    def _add_page(self, operators: Iterable[str], resources: str = "") -> None:
        page = self._document.new_page(width=WIDTH, height=HEIGHT).xref
        contents = self._add_object("<<>>")
        self._document.update_stream(contents, "\n".join(operators).encode("cp1252"))
        self._document.xref_set_key(page, "Contents", f"{contents} 0 R")
        self._document.xref_set_key(page, "Resources", f"<</Font {self._fonts} 0 R{resources}>>")

    def _add_object(self, source: str) -> int:
        number: int = self._document.get_new_xref()
        self._document.update_object(number, source)
        return number
