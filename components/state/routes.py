"""What the server answers besides Streamlit: pictures, scripts and styles."""

import functools
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from pagelens import storage
from pagelens.components.state.pictures import offered, renderer, route
from pagelens.media.pictures import WIDTHS, placeholder
from pagelens.media.sources import PictureError
from pagelens.views.markup import scripts, stylesheet

# An id changes with its file, so what was fetched once is good for ever.
_KEEP = {"Cache-Control": "private, max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}
_DO_NOT_KEEP = {"Cache-Control": "no-store", "Content-Security-Policy": "default-src 'none'"}


def routes() -> list[Route]:
    return [
        Route(route("picture/{id}/{page}/{width}"), _picture),
        Route(route("assets/{version}/{name}"), _asset),
    ]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """The renderers start with the server, so that the first picture does not wait for them."""
    renderer()
    yield
    renderer().close()


def assets_route() -> str:
    return route(f"assets/{storage.digest(*_assets().values())[:12]}")


class KnownHostsOnly:
    """Streamlit checks the Host of its socket alone. Any web page could otherwise rebind a name to this server."""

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


def _picture(request: Request) -> Response:
    offer = offered(request.path_params["id"])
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


async def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _assets():
        return PlainTextResponse("There is no such file.", 404)
    return Response(
        _assets()[name], media_type="text/css" if name.endswith(".css") else "text/javascript", headers=_KEEP
    )


@functools.cache
def _assets() -> dict[str, str]:
    return scripts() | {"styles.css": stylesheet()}
