"""What `pagelens check` prints: how each file was read, the notes, and the label map that may mend some."""

import pandas as pd
import streamlit as st

from pagelens.components import blocks
from pagelens.components.server.pictures import renderer
from pagelens.components.state.uploads import workspace
from pagelens.components.upload_form import change, failure
from pagelens.folders.check import all_notes, readings
from pagelens.folders.uploads.parts import Part
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.core.csv_files import label_map_csv
from pagelens.scoring.core.notes import Note
from pagelens.scoring.readers.splitting.folder import MAP_FILE
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.label_draft import draft_label_map
from pagelens.storage import digest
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


def label_map(benchmark: AnyBenchmark, *, expanded: bool = False) -> None:
    """Only where some types seem to have several names, or an upload has a map that can be edited."""
    in_use = workspace().contents().in_use("label_map") if _is_upload(benchmark) else None
    if benchmark.kind != "splitting" or not (in_use or benchmark.has_types_to_map):
        return
    title = "Some types have several names: draft a label map"
    if in_use:
        title = "A label map is in use: see, edit or undo it"
    panel = st.expander(title, expanded, icon=":material/sync_alt:", key="label-map", on_change="rerun")
    if panel.open:
        with panel:
            _editor(benchmark.require(SplitBenchmark, "A label map"), in_use)


def _editor(benchmark: SplitBenchmark, in_use: Part | None) -> None:
    is_upload = _is_upload(benchmark)
    sentences = [
        "Rows that say what they were “drafted from” come from page overlap, and are not in use yet.",
        "A map flatters a model if it maps a mistake, so check each row. A blank “to” drops the type.",
    ]
    if not is_upload:
        sentences.append(f"To use it, save it as {MAP_FILE} in the benchmark's folder.")
    blocks.text("label map", " ".join(sentences), "quiet")
    draft = draft_label_map(benchmark)
    edited = st.data_editor(
        pd.DataFrame(draft, columns=["model", "from", "to", "drafted from"], dtype=str),
        disabled=["drafted from"],
        hide_index=True,
        num_rows="dynamic",
        key=f"label-map-{digest(ascii(draft))}",
    )
    content = label_map_csv(row for row in edited.fillna("").to_numpy().tolist() if row[1])
    with blocks.row():
        if is_upload and st.button("Use it on this upload", type="primary"):
            change("map", lambda: workspace().use_label_map(content), keeps_selection=True)
        if in_use and st.button("Undo the last change", icon=":material/undo:"):
            change("map", lambda: workspace().remove(in_use.id), keeps_selection=True)
        blocks.download("Download the map", MAP_FILE, lambda: content, type="secondary")
    failure("map")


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
