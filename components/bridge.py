"""The one channel between Python and the views' JavaScript: HTML, changes of the URL, events and replies."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pagelens.components.state import address, events, url
from pagelens.views.elements.markup import script, stylesheet

# The scripts travel once. The other components wait for them.
_SHARED = "(window.pagelens ??= Promise.withResolvers())"
_OPENING, _CLOSING = "bridge-opening", "bridge-closing"


@st.cache_resource(show_spinner=False)
def _components() -> dict[str, Callable[..., Any]]:
    install = f"install({json.dumps(stylesheet())}, {_SHARED});"
    sources = {"scripts": f"{script('app/block.js')}\n{install}\nexport default () => {{}};"}
    for name in ("mount", "exchange"):
        # Streamlit would take a single line for a path.
        sources[name] = f"const shared = await {_SHARED}.promise;\nexport default shared.{name};"
    declare = partial(st.components.v2.component, isolate_styles=False)
    return {name: declare(f"pagelens_{name}", js=source) for name, source in sources.items()}


def block(key: str, html: str, on_event: events.Handler | None) -> None:
    if on_event:
        events.handlers()[key] = on_event
    _components()["mount"](key=key, data={"html": html, "block": key if on_event else None})


def receive(*, final: bool = False) -> bool:
    """Handle the events that came with this run, and say whether there were any."""
    outbox = _outbox()
    return bool(outbox) and events.inbox(outbox["tab"]).receive(outbox, events.handlers(), final=final)


def begin(route: str) -> None:
    """Call it ahead of the page's widgets, so that the browser does not fetch their code first."""
    _components()["scripts"](key="scripts")
    _components()["exchange"](key=_OPENING, data=_message(route, drawn=False), on_outbox_change=lambda: None)


def end(route: str) -> None:
    """Call it when the page is drawn, to pass on the defaults that the page chose."""
    if receive(final=True):  # a new session learns its handlers only by drawing the page
        st.rerun()
    _components()["exchange"](key=_CLOSING, data=_message(route, drawn=True))


def _outbox() -> dict[str, Any]:
    return st.session_state.get(_OPENING, {}).get("outbox") or {}


def _message(route: str, *, drawn: bool) -> dict[str, Any]:
    replies = events.inbox(outbox["tab"]).replies if (outbox := _outbox()) else {}
    return address.message() | {"route": route, "drawn": drawn, "shared": url.SELECTION, "replies": replies}
