"""The server's picture of the URL. The browser owns the URL (`address.js`), and Python never writes it.

Python asks for numbered changes. When the browser opens a URL, it reports it with the number of the last
change that it has made. The view is that URL plus the later changes, so a request that was sent before a
change arrived cannot undo the change.
"""

import secrets
from dataclasses import asdict, dataclass, field
from typing import Any

import streamlit as st

Parameters = dict[str, list[str]]

_REPORT = "_seen"
"""The parameter that the browser adds to a URL that it reports: `session.change.visit`."""


@dataclass(frozen=True)
class Change:
    number: int
    parameters: Parameters
    """An empty list removes a parameter."""
    route: str | None = None
    """A page to open with only these parameters."""
    visit: int | None = None
    """Set for a default that is written down. It adds no history entry, and lapses if the reader has left."""


@dataclass
class _Requests:
    session: str = field(default_factory=lambda: secrets.token_hex(4))
    changes: list[Change] = field(default_factory=list)
    count: int = 0


def parameters() -> Parameters:
    found = {name: st.query_params.get_all(name) for name in st.query_params if name != _REPORT}
    for change in _pending():
        found = (found if change.route is None else {}) | change.parameters
    return {name: values for name, values in found.items() if values}


def route(opened: str) -> str:
    """The page to draw, given the one that the browser reported."""
    return next((change.route for change in reversed(_pending()) if change.route is not None), opened)


def request(changed: Parameters, *, route: str | None = None, is_default: bool = False) -> None:
    requests, visit = _requests(), _reported()[1] if is_default else None
    requests.changes = [*_pending(), Change(requests.count + 1, changed, route, visit)]
    requests.count += 1


def message() -> dict[str, Any]:
    """What `address.js` needs to bring the URL up to date."""
    changes = [asdict(change) for change in _pending()]
    return {"session": _requests().session, "visit": _reported()[1], "changes": changes}


def _requests() -> _Requests:
    if "address" not in st.session_state:
        st.session_state["address"] = _Requests()
    requests: _Requests = st.session_state["address"]
    return requests


def _reported() -> tuple[int, int]:
    """The last change that the reported URL includes, and how many URLs the browser has reported."""
    session, *numbers = st.query_params.get(_REPORT, "").split(".")
    return (int(numbers[0]), int(numbers[1])) if session == _requests().session else (0, 0)


def _pending() -> list[Change]:
    made, visit = _reported()
    return [
        change for change in _requests().changes if change.number > made and change.visit in (None, visit)
    ]
