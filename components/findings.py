"""The list that `pagelens check` prints, and the label map that may mend some of it."""

import pandas as pd
import streamlit as st

from pagelens.components import blocks
from pagelens.components.server.pictures import renderer
from pagelens.components.state.uploads import upload
from pagelens.folders.check import all_notes
from pagelens.scoring.discovery import AnyBenchmark
from pagelens.scoring.notes import InputError, Note
from pagelens.scoring.readers.splitting.label_map import MAP_FILE
from pagelens.scoring.splitting.label_draft import draft_label_map
from pagelens.scoring.splitting.records import SplitBenchmark
from pagelens.storage import digest
from pagelens.views.contents import label_map_csv
from pagelens.views.notes import notes_summary, notes_table


def notes(benchmark: AnyBenchmark, *, expanded: bool = False) -> None:
    is_upload = _is_upload(benchmark)
    found: list[Note] = [
        *(upload().notes if is_upload else []),
        *all_notes(benchmark, renderer().page_count, confined=is_upload),
    ]
    if found:
        icon = ":material/warning:" if any(note.problem for note in found) else ":material/info:"
        with st.expander(f"Notes on the files: {notes_summary(found)}", expanded, icon=icon):
            blocks.table("notes", notes_table(found), 15)


def label_map(benchmark: AnyBenchmark, *, expanded: bool = False) -> None:
    """Only where a model has types that the truth lacks."""
    if not any(map(benchmark.unknown_types, benchmark.results)):
        return
    panel = st.expander(
        "Some models name their types differently: draft a label map",
        expanded,
        icon=":material/sync_alt:",
        key="label-map",
        on_change="rerun",
    )
    if panel.open:
        with panel:
            _editor(benchmark.require(SplitBenchmark, "A label map"))


def _editor(benchmark: SplitBenchmark) -> None:
    blocks.text(
        "label map",
        "A draft from page overlap, which is not in use. It flatters a model if it maps a mistake, so check "
        f"each row. A blank “to” drops the type. To use it, save it as {MAP_FILE} in the benchmark's folder.",
        "quiet",
    )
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
        blocks.download("Download the map", MAP_FILE, lambda: content, type="secondary")
        if _is_upload(benchmark) and st.button("Use it on this upload", type="primary"):
            try:
                upload().use_label_map(content)
            except InputError as error:
                blocks.text("bad map", str(error), "warning")
            else:
                st.rerun()


def _is_upload(benchmark: AnyBenchmark) -> bool:
    own = upload().folder
    return own is not None and own.folder == benchmark.folder
