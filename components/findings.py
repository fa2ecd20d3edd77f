"""What `pagelens check` prints: how each file was read, and the notes on it."""

import streamlit as st

from pagelens.components import blocks
from pagelens.components.server.pictures import renderer
from pagelens.components.state.uploads import workspace
from pagelens.folders.check import all_notes, readings
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.core.notes import Note
from pagelens.views.overview.notes import notes_summary, notes_table, readings_table


def notes(benchmark: AnyBenchmark, *, expanded: bool = False) -> None:
    is_upload = _is_upload(benchmark)
    found: list[Note] = [
        *(workspace().contents().notes if is_upload else []),
        *all_notes(benchmark, renderer().page_count, confined=is_upload),
    ]
    if found:
        icon = ":material/warning:" if any(note.problem for note in found) else ":material/info:"
        with st.expander(f"Notes on the files: {notes_summary(found)}", expanded, icon=icon):
            blocks.table("notes", notes_table(found), 15)


def _is_upload(benchmark: AnyBenchmark) -> bool:
    return benchmark.folder == workspace().folder


def how_read(benchmark: AnyBenchmark) -> None:
    """The folder is searched for unread files only once the panel is opened."""
    panel = st.expander(
        "How each file was read", icon=":material/description:", key="how-read", on_change="rerun"
    )
    if panel.open:
        with panel:
            blocks.table("readings", readings_table(readings(benchmark)), 15)
