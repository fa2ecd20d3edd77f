"""Pictures that go into the file itself, for as long as there is room."""

import base64
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pagelens.media.pictures import MEDIUM, SMALL, Renderer, placeholder
from pagelens.media.sources import PictureError, Source, item_source
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.core.progress import advance
from pagelens.views.scene import Thumbnail

NO_ROOM = "Left out to keep the file small."
_SHARP_UP_TO_PAGES = 60
_MOST_PAGES = 400


class InlinePictures:
    """`benchmark` has the real names. No reason for a missing picture repeats one."""

    def __init__(self, benchmark: AnyBenchmark, renderer: Renderer, room: int, *, confined: bool) -> None:
        self.benchmark, self.renderer, self.room, self.confined = benchmark, renderer, room, confined
        self.used = self.left_out = 0
        self.faults: list[PictureError] = []
        """Why pictures could not be drawn, for the sender alone."""

    def of_document(self, position: int, pages: range) -> dict[str, Any]:
        try:
            source, _ = item_source(self.benchmark, position, confined=self.confined)
        except PictureError as error:
            self.faults.append(error)
            return {"why": "The PDF was not available."}
        width = MEDIUM if len(pages) <= _SHARP_UP_TO_PAGES else SMALL
        found = self._fitted(source, self.in_turn(pages)[:_MOST_PAGES], width)
        self.left_out += len(pages) - len(found)
        return {"inline": found} | ({"why": NO_ROOM} if len(found) < len(pages) else {})

    def in_turn(self, pages: range) -> Sequence[int]:
        """The order in which pages get a picture, while there is room."""
        return pages

    def of_image(self, image: int) -> Thumbnail:
        try:
            source, (page,) = item_source(self.benchmark, image, confined=self.confined)
        except PictureError as error:
            self.faults.append(error)
            return Thumbnail(why="The image was not available.")
        found = self._fitted(source, [page], MEDIUM)
        self.left_out += not found
        return Thumbnail(found[page]) if found else Thumbnail(why=NO_ROOM)

    def _fitted(self, source: Source, pages: Sequence[int], width: int) -> dict[int, str]:
        if self.used >= self.room:
            return {}

        def address(page: int) -> str:
            if self.used >= self.room:
                return ""
            try:
                kind, content = "jpeg", self.renderer.picture(source, page, width)
            except PictureError as error:
                self.faults.append(error)
                kind, content = "svg+xml", placeholder(str(error))
            return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"

        found = {}
        with ThreadPoolExecutor(self.renderer.pool.size) as pool:
            for done, (page, picture) in enumerate(
                zip(pages, pool.map(address, pages), strict=True), start=1
            ):
                if len(pages) > 1:
                    advance("Drawing pages", done, len(pages))
                if picture and self.used + len(picture) <= self.room:
                    found[page], self.used = picture, self.used + len(picture)
                else:
                    self.room = self.used
        return found
