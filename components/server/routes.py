"""What the server answers besides Streamlit: pictures and their text, and only under its own names."""

import gc
import importlib
import inspect
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from threadpoolctl import threadpool_info, threadpool_limits

from pagelens.components.server.launch import launch
from pagelens.components.server.pictures import Offer, offered, renderer, route
from pagelens.components.server.visitors import COOKIE, valid_token
from pagelens.components.state.benchmarks import Loaded, served_folders
from pagelens.components.state.uploads import delete_idle_uploads
from pagelens.media.pictures import WIDTHS, placeholder
from pagelens.media.sources import PictureError
from pagelens.scoring.base.model_choice import default_models
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.own_code import CrashedCodeError
from pagelens.scoring.readers.result_sets import Shown
from pagelens.views.elements.markup import compile_templates

# An id changes with its file, so what was fetched once is good for ever.
_KEEP = {"Cache-Control": "private, max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}
_DO_NOT_KEEP = {"Cache-Control": "no-store", "Content-Security-Policy": "default-src 'none'"}
_MOST_ITEMS = 20_000
"""A larger benchmark may take minutes to score, which a visitor should see the progress of."""


def routes() -> list[Route]:
    return [
        Route(route("picture/{id}/find"), _words),
        Route(route("picture/{id}/{page}/text"), _words),
        Route(route("picture/{id}/{page}/{width}"), _picture),
    ]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """The renderers start before the first visitor asks for them, and idle uploads are deleted."""
    gc.set_threshold(100_000)  # a large folder is millions of small records, and none of them is garbage
    renderer().pool.start()
    threading.Thread(target=warm_up, daemon=True).start()
    stopped = threading.Event()
    threading.Thread(target=delete_idle_uploads, args=[stopped], daemon=True).start()
    yield
    stopped.set()
    renderer().close()


class KnownHostsOnly:
    """Streamlit checks the Host of its socket alone, so a web page could rebind a name to our routes."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not _is_known(Headers(scope=scope).get("host", "")):
            advice = "pagelens does not answer under this host name. Start it with --allow-host NAME."
            await PlainTextResponse(advice, 403)(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def _is_known(host: str) -> bool:
    try:
        name = (urlsplit(f"//{host}").hostname or "").rstrip(".") if "@" not in host else ""
    except ValueError:
        return False
    return any(fnmatchcase(name, known.lower()) for known in st.get_option("server.allowedHosts") or ["*"])


def _offer(request: Request) -> Offer | None:
    return offered(request.path_params["id"], valid_token(request.cookies.get(COOKIE)))


def _words(request: Request) -> Response:
    """One page's text, or else the pages that hold the words."""
    offer, words = _offer(request), request.query_params.get("words", "")
    page = _whole(request.path_params["page"]) if "page" in request.path_params else None
    if not offer or (page is not None and page not in offer.pages):
        return JSONResponse({"why": "The server no longer has this document open. Reload the page."}, 404)
    try:
        source = offer.source
        found = renderer().text(source, page, words) if page else renderer().find(source, offer.pages, words)
    except PictureError as error:
        found = {"why": str(error)}
    return JSONResponse(found, headers=_DO_NOT_KEEP)


def _picture(request: Request) -> Response:
    offer = _offer(request)
    page, width = (_whole(request.path_params[name]) for name in ("page", "width"))
    if not offer or page not in offer.pages or width not in WIDTHS:
        return PlainTextResponse("There is no such picture.", 404)
    try:
        content = renderer().picture(offer.source, page, width)
    except PictureError as error:
        return Response(placeholder(str(error)), media_type="image/svg+xml", headers=_DO_NOT_KEEP)
    return Response(content, media_type="image/jpeg", headers=_KEEP)


def _whole(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else -1


def warm_up() -> None:
    compile_templates()
    # Streamlit does both on its first page, and they are slow only once.
    importlib.import_module("PIL.Image")
    inspect.stack()
    with suppress(InputError, CrashedCodeError):  # the page will say what is wrong
        _score_first_partition(next(iter(served_folders().values())).load(Shown()))


def _score_first_partition(loaded: Loaded) -> None:
    if len(loaded.benchmark.item_names) <= _MOST_ITEMS:
        settings = replace(launch().settings, metric=None, baseline=None)
        models = tuple(default_models(loaded.benchmark))
        scores = loaded.scores(models, settings)
        # The browser is starting too. Threads of linear algebra that wait for a core are slower than one.
        half = max([1, *(pool["num_threads"] // 2 for pool in threadpool_info())])
        with threadpool_limits(half, "blas"):
            for metric in scores.main_metrics():
                scores.ranked(metric, scores.first_partition)
