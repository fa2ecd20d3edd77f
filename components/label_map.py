"""The panel in which a label map is drafted, edited and tried on the scores."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from pagelens.components import blocks
from pagelens.components.state.uploads import workspace
from pagelens.components.upload_form import change, failure
from pagelens.folders.uploads.parts import Part
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core.csv_files import label_map_csv
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.splitting.folder import MAP_FILE
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.label_draft import MapRow, draft_label_map, known_types, under_map
from pagelens.scoring.splitting.label_map import DROPPED, EVERY_MODEL, map_of
from pagelens.scoring.splitting.records import TRUTH
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.storage import digest
from pagelens.views.overview.map_effect import map_effect

# A list cannot offer a blank, so these stand for one.
_EVERY_MODEL, _DROP, _KEEP = "(every model)", "(drop its segments)", "(keep its name)"


def label_map_panel(scores: AnyScores) -> None:
    """Only where some types seem to have several names, or an upload has a map that can be edited."""
    is_upload = scores.benchmark.folder == workspace().folder
    in_use = workspace().contents().in_use("label_map") if is_upload else None
    if not isinstance(scores, SplitScores) or not (in_use or scores.unsliced.has_types_to_map):
        return
    title = "Some types have several names: draft a label map"
    if in_use:
        title = "A label map is in use: see, edit or undo it"
    panel = st.expander(title, icon=":material/sync_alt:", key="label-map", on_change="rerun")
    if panel.open:
        with panel:
            _editor(scores, in_use, is_upload=is_upload)


def _editor(scores: SplitScores, in_use: Part | None, *, is_upload: bool) -> None:
    benchmark = scores.unsliced.require(SplitBenchmark, "A label map")
    advice = ["Check each row: one that maps a real mistake flatters the model."]
    if benchmark.has_types_to_map:
        advice.insert(0, "Drafted rows follow a matching name or else page overlap, and are not in use yet.")
    if not is_upload:
        advice.append(f"To use the map, save it as {MAP_FILE} in the benchmark's folder.")
    blocks.text("label map", " ".join(advice), "quiet")
    rows = _edited_rows(benchmark)
    _effect(scores, rows)
    content = label_map_csv(rows)
    with blocks.row():
        if is_upload and st.button("Use it on this upload", type="primary"):
            change("map", lambda: workspace().use_label_map(content), keeps_selection=True)
        if in_use and st.button("Undo the last change", icon=":material/undo:"):
            change("map", lambda: workspace().remove(in_use.id), keeps_selection=True)
        blocks.download("Download the map", MAP_FILE, lambda: content, type="secondary")
    failure("map")


def _edited_rows(benchmark: SplitBenchmark) -> list[MapRow]:
    """A row that still lacks its “from” or its “to” is left out."""
    draft = [
        MapRow(model or _EVERY_MODEL, old, {old: _KEEP, DROPPED: _DROP}.get(new, new), evidence or "in use")
        for model, old, new, evidence in draft_label_map(benchmark)
    ]
    models = [_EVERY_MODEL, *(model.name for model in benchmark.models()), TRUTH]
    options = {
        "model": [*models, *(row.model for row in draft)],
        "from": [*benchmark.all_types, *(row.old for row in draft)],
        "to": [*known_types(benchmark), _KEEP, _DROP, *(row.new for row in draft)],
    }
    edited = st.data_editor(
        pd.DataFrame(draft, columns=[*options, "drafted from"], dtype=str),
        column_config={
            name: st.column_config.SelectboxColumn(options=list(dict.fromkeys(values)))
            for name, values in options.items()
        },
        disabled=["drafted from"],
        hide_index=True,
        num_rows="dynamic",
        key=f"label-map-{digest(ascii(draft))}",
    )
    return [
        MapRow(
            EVERY_MODEL if model == _EVERY_MODEL else model, old, {_KEEP: old, _DROP: DROPPED}.get(new, new)
        )
        for model, old, new, _ in edited.fillna("").to_numpy().tolist()
        if old and new
    ]


def _effect(scores: SplitScores, rows: Sequence[MapRow]) -> None:
    try:
        effect = map_effect(under_map(scores, {}), under_map(scores, map_of(rows)))
    except InputError as error:
        blocks.text("map effect", error.note.message, "warning")
        return
    if effect.items:
        blocks.text("map effect", "Each score with no map, and then with the rows above:", "quiet")
        blocks.show("map effect table", effect.html())
