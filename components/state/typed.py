"""What was typed for one benchmark, or one unit, waits here while the reader looks at another."""

from collections.abc import Sequence

import streamlit as st

from pagelens.components.server.visitors import session_token
from pagelens.components.state import url
from pagelens.components.state.address import Parameters


def exchanged(names: Sequence[str], leaving: str, arriving: str) -> Parameters:
    """Put these parameters aside under `leaving`, and give those that were put aside under `arriving`."""
    aside = _put_aside(session_token())
    aside[leaving] = {name: url.values(name) for name in names}
    return {name: aside.get(arriving, {}).get(name, []) for name in names}


@st.cache_resource(show_spinner=False, max_entries=10_000)
def _put_aside(browser: str) -> dict[str, Parameters]:
    """It is kept outside the session, since a reload starts a new one."""
    return {}
