"""The pictures that the app has offered. A browser knows each by an id that opens nothing else."""

import functools
import hmac
import secrets
import threading
from collections import OrderedDict
from typing import Any, NamedTuple

import streamlit as st

from pagelens.components.server.launch import launch
from pagelens.components.server.visitors import session_token
from pagelens.media.pictures import LARGE, MEDIUM, Renderer
from pagelens.media.sources import PictureError, Source, item_source, pdf_source
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.splitting.records import Document
from pagelens.views.scene import Thumbnail

_OFFERS_KEPT = 100_000
_secret = secrets.token_bytes(32)
_lock = threading.Lock()


class Offer(NamedTuple):
    source: Source
    pages: range
    owner: str | None = None
    """For an upload, the token of the one browser that may see it."""


_offers: OrderedDict[str, Offer] = OrderedDict()


def route(path: str) -> str:
    """Streamlit does not put custom routes under `server.baseUrlPath` by itself."""
    base = str(st.get_option("server.baseUrlPath")).strip("/")
    return f"/{base}/_pagelens/{path}" if base else f"/_pagelens/{path}"


@functools.cache
def renderer() -> Renderer:
    return Renderer(keep=launch().keeps_pictures)


def offered(picture_id: str, token: str | None) -> Offer | None:
    """`token` is from the cookie of the browser that asks."""
    offer = _offers.get(picture_id)
    if offer and offer.owner and not hmac.compare_digest(offer.owner, token or ""):
        return None
    return offer


class RoutedPictures:
    def __init__(self, benchmark: AnyBenchmark, *, confined: bool) -> None:
        self.benchmark, self.confined = benchmark, confined
        self._owner = session_token() if confined else None

    def source_of(self, document: Document) -> Source:
        return pdf_source(self.benchmark.folder, document, confined=self.confined)

    def of_document(self, position: int, pages: range) -> dict[str, Any]:
        try:
            return {"route": _offer(self._offer_of(position))}
        except PictureError as error:
            return {"why": str(error)}

    def of_image(self, image: int) -> Thumbnail:
        try:
            offer = self._offer_of(image)
        except PictureError as error:
            return Thumbnail(why=str(error))
        address = f"{_offer(offer)}/{offer.pages[0]}"
        return Thumbnail(f"{address}/{MEDIUM}", f"{address}/{LARGE}")

    def _offer_of(self, item: int) -> Offer:
        return Offer(*item_source(self.benchmark, item, confined=self.confined), self._owner)


def _offer(offer: Offer) -> str:
    picture_id = hmac.digest(_secret, ascii(offer).encode(), "sha256")[:12].hex()
    with _lock:
        _offers[picture_id] = offer
        _offers.move_to_end(picture_id)
        if len(_offers) > _OFFERS_KEPT:
            _offers.popitem(last=False)
    return route(f"picture/{picture_id}")
