"""The text layer of a PDF, line by line."""

from dataclasses import dataclass
from pathlib import Path

import pymupdf


@dataclass(frozen=True)
class Line:
    text: str
    size: float
    depth: float  # 0 at the top of the page, 1 at the bottom


def read_lines(pdf: Path) -> list[list[Line]]:
    """The lines of each page. A scan without a text layer has none."""
    with pymupdf.open(pdf) as document:
        return [_lines_of(page) for page in document.pages()]


def _lines_of(page: pymupdf.Page) -> list[Line]:
    lines = []
    for block in page.get_text("dict", flags=pymupdf.TEXTFLAGS_TEXT)["blocks"]:
        for line in block["lines"]:
            text = "".join(span["text"] for span in line["spans"]).strip()
            if text:
                # Text is reported where it lies before the page's rotation is applied.
                box = pymupdf.Rect(line["bbox"]) * page.rotation_matrix
                size = max(span["size"] for span in line["spans"])
                lines.append(Line(text, size, (box.y0 + box.y1) / 2 / page.rect.height))
    return lines
