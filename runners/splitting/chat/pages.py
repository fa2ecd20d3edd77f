"""A document's pages as a model gets them: as text, as images, or both."""

import base64
import io
from pathlib import Path
from typing import Any

from PIL import Image

from pagelens.media.pool import RenderPool
from pagelens.runners.run import CallError
from pagelens.runners.splitting.chat.options import Options
from pagelens.scoring.core.notes import counted, examples
from pagelens.scoring.readers.splitting.vendors.response import dig
from pagelens.storage import file_version

Part = dict[str, Any]
"""One part of a message's content."""

_BLANK_RANGE = 8  # the most that the grey levels of a blank page differ, out of 255


class Pages:
    """It reads all text at once, so that a document which cannot be sent fails before anything is paid."""

    def __init__(self, pdf: Path, page_count: int, options: Options, renderer: RenderPool) -> None:
        self._pdf, self._options, self._renderer = pdf, options, renderer
        self._version = file_version(pdf)
        if (found := renderer.call("page_count", pdf, self._version)) != page_count:
            raise CallError(f"The PDF has {counted(found, 'page')}, but its truth has {page_count:,}.")
        self._texts = {page: self._text(page) for page in range(1, page_count + 1)}
        if options.input == "text":
            self._require_text()

    def content(self, window: range) -> str | list[Part]:
        """Text alone is one string, which servers without image support accept too."""
        parts = [part for page in window for part in self._parts(page)]
        if any(part["type"] != "text" for part in parts):
            return parts
        return "\n".join(part["text"] for part in parts)

    def _parts(self, page: int) -> list[Part]:
        text, mode = self._texts[page], self._options.input
        opening = f'<page id="{page_id(page)}">'
        if mode == "text" or (mode == "auto" and text):
            return [_text_part(f"{opening}\n{text or '[This page is blank.]'}\n</page>")]
        encoded = base64.b64encode(self._jpeg(page)).decode()
        image = {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{encoded}"}}
        return [_text_part(opening), image, _text_part(f"{text}\n</page>".lstrip())]

    def _require_text(self) -> None:
        scans = [str(page) for page, text in self._texts.items() if not text and not self._is_blank(page)]
        if scans:
            raise CallError(
                f"These pages are not blank, but have no text: {examples(scans)}. Nothing was sent. "
                "Add a text layer with OCR, or start a run with --param input=auto to send them as images."
            )

    def _text(self, page: int) -> str:
        if self._options.input == "images":
            return ""
        return str(self._renderer.call("page_text", self._pdf, page, self._version)).strip()

    def _jpeg(self, page: int) -> bytes:
        return bytes(self._renderer.call("jpeg", self._pdf, self._version, page, self._options.image_width))

    def _is_blank(self, page: int) -> bool:
        levels = Image.open(io.BytesIO(self._jpeg(page))).convert("L").tobytes()
        return max(levels) - min(levels) <= _BLANK_RANGE


def page_id(page: int) -> str:
    """A page's name in the request and in the answer."""
    return f"page_{page}"


def text_of(content: object) -> str:
    """The text of a message's content, which is a string or a list of parts. Thinking parts are left out."""
    if isinstance(content, list):
        return "".join(text_of(dig(part, "text")) for part in content if dig(part, "type") == "text")
    return content if isinstance(content, str) else ""


def _text_part(text: str) -> Part:
    return {"type": "text", "text": text}
