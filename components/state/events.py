"""Events from a view's JavaScript, handled in order and once each.

The browser (`outbox.js`) numbers its events, and sends all that have no reply yet with every request. So a
request may be dropped, merged with another or repeated.
"""

import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from pagelens.scoring.core.notes import InputError


@dataclass(frozen=True)
class Event:
    id: str
    """Unique, and the same when the event is sent again. Store it to recognise it after a server restart."""
    data: Any
    """What the view passed to `send`."""


Handler = Callable[[Event], object]
"""It returns the reply, which must fit JSON, or raises `InputError` to refuse the event."""


@dataclass
class Inbox:
    """What one browser tab has sent."""

    handled: int = 0
    replies: dict[int, dict[str, object]] = field(default_factory=dict)
    # A run that Streamlit has told to stop may still be at work when the next one starts.
    lock: threading.Lock = field(default_factory=threading.Lock)

    def receive(self, outbox: Mapping[str, Any], handlers: Mapping[str, Handler], *, final: bool) -> bool:
        """Handle the new events, and say whether there were any.

        An event whose block has no handler holds up those after it, and is refused if this call is `final`.
        """
        with self.lock:
            before = self.handled
            for sent in outbox["events"]:
                number, handler = sent["number"], handlers.get(sent["block"])
                if number <= self.handled:
                    continue
                if handler is None and not final:
                    break
                reply = _reply(handler, Event(f"{outbox['tab']}-{number}", sent.get("data")))
                # The browser has the replies to all events before the first that it still sends.
                kept = {n: r for n, r in self.replies.items() if n >= outbox["events"][0]["number"]}
                self.replies, self.handled = kept | {number: reply}, number
            return self.handled > before


def _reply(handler: Handler | None, event: Event) -> dict[str, object]:
    if handler is None:
        return {"error": "The view that sent this is no longer open."}
    try:
        return {"value": handler(event)}
    except InputError as error:
        return {"error": str(error)}
    except Exception:  # otherwise one bad event would hold up all later ones
        logging.getLogger(__name__).exception("Event %s failed", event.id)
        return {"error": "The server failed to do this. Its log has the cause."}


@st.cache_resource(show_spinner=False, max_entries=10_000)
def inbox(tab: str) -> Inbox:
    """It is kept outside the session, since a tab that was offline for long gets a new session."""
    return Inbox()


def handlers() -> dict[str, Handler]:
    """By block. They outlast their page, so that an event sent just before leaving it is still handled."""
    known: dict[str, Handler] = st.session_state.setdefault("event_handlers", {})
    return known
