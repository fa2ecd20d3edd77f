"""The button that writes what was typed to the config, where editing is on."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from pagelens.components import blocks
from pagelens.components.state import editing
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.config import CONFIG_FILE
from pagelens.scoring.core.notes import InputError

Typed = TypeVar("Typed")


def save_button(scores: Scores, typed: Typed, save: Callable[[Scores, Typed], list[str]]) -> None:
    editor = editing.editor()
    can_save = editor is not None and not editor.is_private_copy
    if can_save and st.button("Save", help=f"Write what you typed to `{CONFIG_FILE}`."):
        try:
            outcome = " ".join([f"Saved to {CONFIG_FILE}.", *save(scores, typed)])
        except InputError as error:
            outcome = str(error)
        st.session_state["saved"] = (scores.benchmark.folder, typed), outcome


def saved_outcome(scores: Scores, typed: object) -> None:
    """Saving changes the folder, which draws the page again. So the outcome stays until an input changes."""
    saved, outcome = st.session_state.get("saved", (None, ""))
    if saved == (scores.benchmark.folder, typed):
        blocks.text("saved", outcome)
