"""Pictures by source, page and width: from the disk cache, or else from the renderers."""

import textwrap
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from pagelens import storage
from pagelens.media.download import Download, download
from pagelens.media.pool import RenderPool
from pagelens.media.sources import Source

# The large one is just under a page at 150 dpi, since MuPDF enlarges a scan at half the speed.
SMALL, MEDIUM, LARGE = WIDTHS = (160, 320, 1200)

_CACHE_VERSION = "picture 2"
_PAGES_PER_SEARCH = 50  # so that pictures do not wait for the search of a long document
_EXTRACTION_SECONDS = 120  # the first segment of a PDF reads all its pages


class Renderer:
    """Safe to call from many threads. Every method raises `PictureError` with the reason."""

    def __init__(self, *, keep: bool = True, workers: int = 0) -> None:
        self.keep = keep
        """Whether pictures and downloads go into the disk cache."""
        self.pool = RenderPool(workers)

    def picture(self, source: Source, page: int, width: int) -> bytes:
        """A JPEG."""
        path = self._file(source)
        key = f"{_CACHE_VERSION} {path.name if source.url else path} {source.version} {page} {width}"
        keeps = self.keep and not source.private
        content = storage.cache().get("pictures", key) if keeps else None
        if content is None:
            content = bytes(self.pool.call("jpeg", path, source.version, page, width))
            if keeps:
                storage.cache().put("pictures", key, content)
        return content

    def page_count(self, source: Source) -> int:
        return int(self.pool.call("page_count", self._file(source), source.version))

    def is_scanned(self, source: Source) -> bool:
        return bool(self.pool.call("is_scanned", self._file(source), source.version))

    def text(self, source: Source, page: int, phrase: str) -> dict[str, Any]:
        return dict(self.pool.call("words.marked_text", self._file(source), source.version, page, phrase))

    def find(self, source: Source, pages: range, phrase: str) -> dict[str, Any]:
        """The pages that hold a phrase, and how many have no text to search."""
        path, present = self._file(source), pages[: self.page_count(source)]
        batches = [present[at : at + _PAGES_PER_SEARCH] for at in range(0, len(present), _PAGES_PER_SEARCH)]
        parts = [self.pool.call("words.holding", path, source.version, batch, phrase) for batch in batches]
        return {
            "pages": [page for found, _ in parts for page in found],
            "withoutText": len(pages) - len(present) + sum(count for _, count in parts),
        }

    def extracted(self, source: Source, pages: Sequence[int]) -> tuple[bytes, set[str]]:
        """A PDF with only these pages, and the kinds of thing that were left out of it."""
        arguments = self._file(source), source.version, pages
        content, left_out = self.pool.call("extraction.extracted", *arguments, seconds=_EXTRACTION_SECONDS)
        return content, left_out

    def download(self, source: Source) -> Download:
        return download(source.url, keep=self.keep)

    def close(self) -> None:
        self.pool.close()

    def _file(self, source: Source) -> Path:
        return source.path or self.download(source).path()


def placeholder(reason: str) -> bytes:
    """An SVG in the shape of a page, which says why there is no picture."""
    printable = "".join(character if character.isprintable() else " " for character in reason)
    lines = textwrap.wrap(printable, 16, max_lines=9, placeholder="…")
    text = "".join(
        f'<text x="80" y="{112 - 10 * len(lines) + 20 * index}">{escape(line)}</text>'
        for index, line in enumerate(lines)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 208" width="640" height="832" '
        f'font-family="sans-serif" font-size="17" text-anchor="middle"><title>{escape(printable)}</title>'
        f'<rect width="160" height="208" fill="#eceef1"/><g fill="#3c4450">{text}</g></svg>'
    ).encode()
