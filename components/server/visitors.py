"""The cookie that tells one browser's upload from another's."""

import re
import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pagelens.components.server.launch import launch

COOKIE = "pagelens_upload"

_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")
_COOKIE_SECONDS = 365 * 24 * 3600
"""The cookie must outlast the upload, which a tab can keep in use without ever loading a page again."""


def new_token() -> str:
    return secrets.token_urlsafe(32)


def session_token() -> str:
    """In a browser that refuses the cookie, it lasts only until the next reload."""
    return valid_token(st.context.cookies.get(COOKIE)) or str(
        st.session_state.setdefault("token", new_token())
    )


def valid_token(value: object) -> str | None:
    return value if isinstance(value, str) and _TOKEN.fullmatch(value) else None


class UploadCookie:
    """Sets the cookie with each page that a browser loads. The page's WebSocket then brings it along."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", _cookie(HTTPConnection(scope)))
                headers["Cache-Control"] = "private, no-cache"  # or a shared cache could hand the token on
            await send(message)

        await self.app(scope, receive, send_with_cookie if _needs_cookie(scope) else send)


def _needs_cookie(scope: Scope) -> bool:
    if scope["type"] != "http" or scope["method"] != "GET" or launch().read_only:
        return False
    headers = HTTPConnection(scope).headers
    # A frame on another site comes without the cookie, and must not be given a new one in its place.
    is_foreign_frame = (
        headers.get("sec-fetch-site") == "cross-site" and headers.get("sec-fetch-dest") != "document"
    )
    return "text/html" in headers.get("accept", "") and not is_foreign_frame


def _cookie(request: HTTPConnection) -> str:
    token = valid_token(request.cookies.get(COOKIE)) or new_token()
    path = "/" + st.get_option("server.baseUrlPath").strip("/")
    # With SameSite=Strict, a link from another site would come without the token, which would be replaced.
    cookie = f"{COOKIE}={token}; Path={path}; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
    is_secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    return f"{cookie}; Secure" if is_secure else cookie
