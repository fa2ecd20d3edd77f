"""The pictures that the app has offered. A browser knows each by an id that opens nothing else."""

import functools
import hmac
import secrets
import threading
from collections import OrderedDict
from typing import Any, NamedTuple

import streamlit as st

from pagelens.components.server.launch import launch
from pagelens.media.pictures import LARGE, MEDIUM, Renderer
from pagelens.media.sources import PictureError, Source, image_source, pdf_source
from pagelens.scoring.discovery import AnyBenchmark
from pagelens.scoring.images.records import ImageBenchmark
from pagelens.scoring.splitting.records import Document, SplitBenchmark
from pagelens.views.scene import Thumbnail

_OFFERS_KEPT = 100_000
_secret = secrets.token_bytes(32)
_lock = threading.Lock()


class Offer(NamedTuple):
    source: Source
    pages: range


_offers: OrderedDict[str, Offer] = OrderedDict()


def route(path: str) -> str:
    """Streamlit does not put custom routes under `server.baseUrlPath` by itself."""
    base = str(st.get_option("server.baseUrlPath")).strip("/")
    return f"{'/' * bool(base)}{base}/_pagelens/{path}"


@functools.cache
def renderer() -> Renderer:
    return Renderer(keep=launch().keeps_pictures)


def offered(picture_id: str) -> Offer | None:
    return _offers.get(picture_id)


class RoutedPictures:
    def __init__(self, benchmark: AnyBenchmark, *, confined: bool) -> None:
        self.benchmark, self.confined = benchmark, confined

    def source_of(self, document: Document) -> Source:
        return pdf_source(self.benchmark.folder, document, confined=self.confined)

    def of_document(self, position: int, pages: range) -> dict[str, Any]:
        assert isinstance(self.benchmark, SplitBenchmark)
        document = self.benchmark.documents[position]
        try:
            return {"route": _offer(Offer(self.source_of(document), range(1, document.page_count + 1)))}
        except PictureError as error:
            return {"why": str(error)}

    def of_image(self, image: int) -> Thumbnail:
        assert isinstance(self.benchmark, ImageBenchmark)
        try:
            source, page = image_source(self.benchmark, image, confined=self.confined)
        except PictureError as error:
            return Thumbnail(why=str(error))
        address = f"{_offer(Offer(source, range(page, page + 1)))}/{page}"
        return Thumbnail(f"{address}/{MEDIUM}", f"{address}/{LARGE}")


def _offer(offer: Offer) -> str:
    picture_id = hmac.digest(_secret, ascii(offer).encode(), "sha256")[:12].hex()
    with _lock:
        _offers[picture_id] = offer
        _offers.move_to_end(picture_id)
        if len(_offers) > _OFFERS_KEPT:
            _offers.popitem(last=False)
    return route(f"picture/{picture_id}")
