"""Who is reviewing, and the way to discard a private copy."""

from collections.abc import Callable

import streamlit as st

from pagelens.components import blocks
from pagelens.components.state import url
from pagelens.components.state.editing import Editor
from pagelens.scoring.core.notes import InputError

_LONGEST_NAME = 60


def controls(editor: Editor) -> None:
    if editor.is_private_copy:
        with st.popover("Your copy"):
            st.caption("This is a bundled benchmark. Your corrections are kept for this browser alone.")
            st.button(
                "Discard my corrections",
                on_click=lambda: _attempt(editor.discard),
                disabled=not editor.benchmark.corrections,
            )
    st.text_input(
        "Your name",
        max_chars=_LONGEST_NAME,
        placeholder="Your name",
        icon=":material/person:",
        label_visibility="collapsed",
        width=150,
        **url.controlled("reviewer", editor.name, lambda name: _attempt(lambda: editor.rename(name))),
    )


def refusal() -> None:
    """Why the last use of the controls changed nothing, if it did not."""
    with st.container():  # it is always there, so that what follows keeps its place
        if reason := st.session_state.pop("reviewer_refusal", ""):
            blocks.text("reviewer refusal", reason, "warning")


def _attempt(change: Callable[[], None]) -> None:
    try:
        change()
    except InputError as error:
        st.session_state["reviewer_refusal"] = str(error)
