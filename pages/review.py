"""Making and correcting the truth, the record of that, and its exports."""

import streamlit as st

from pagelens.components import blocks
from pagelens.components.frame.shell import Page
from pagelens.components.kinds import components_of
from pagelens.components.parts import Part, choose_part
from pagelens.components.review import record, reviewer
from pagelens.components.server.launch import launch
from pagelens.components.state import editing
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.scene import Scene

_READ_ONLY = "Editing is off, since the app was started with --read-only."
_VIEW_ONLY = (
    "Editing is off, so nothing in this folder changes. To correct its truth, start the app with "
    "“pagelens review FOLDER”. Corrections are added to corrections.jsonl, "
    "and your truth files stay as they are."
)
_ORIGINAL_TRUTH = "“Original truth” in the sidebar hides the corrections. Turn it off to edit."


def draw(scene: Scene[AnyScores]) -> None:
    with blocks.row(vertical_alignment="center"):
        with st.container(width=96):
            blocks.heading("Review")
        part = choose_part(_parts(scene.scores))
        st.space("stretch")
        if editor := editing.editor():
            reviewer.controls(editor)
    reviewer.refusal()
    part.draw(scene)


def _parts(scores: AnyScores) -> dict[str, Part]:
    parts = {"edit": Part("Edit", _edit), "log": Part("Log", record.log)}
    if scores.models:
        parts["effect"] = Part("Effect", record.effect)
    return parts | {"export": Part("Export", record.exports)}


def _edit(scene: Scene[AnyScores]) -> None:
    if not (editor := editing.editor()):
        blocks.text("editing off", _READ_ONLY if launch().read_only else _VIEW_ONLY, "warning")
    elif scene.scores.settings.original_truth and scene.scores.reviewed.corrected:
        blocks.text("editing off", _ORIGINAL_TRUTH, "warning")
    else:
        components_of(scene.scores).review(scene, editor)


PAGE = Page(
    "review",
    "Review",
    "edit_note",
    draw,
    needs=lambda benchmark: benchmark.can_be_reviewed,
    options=("original_truth",),
)
