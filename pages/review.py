"""Making and correcting the truth, the record of that, and its exports."""

from collections.abc import Callable
from typing import assert_never

import streamlit as st
from markupsafe import Markup

from pagelens.components import blocks, pickers
from pagelens.components.frame.shell import Page
from pagelens.components.pickers import Part
from pagelens.components.review import images, record, splitting
from pagelens.components.server.launch import launch
from pagelens.components.state import editing, url
from pagelens.components.state.editing import Editor
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.batches import open_batches
from pagelens.scoring.base.truth_progress import Progress
from pagelens.scoring.core.attributes import BATCH, parse_condition
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements.markup import link
from pagelens.views.scene import Scene

_READ_ONLY = "Editing is off, since the app was started with --read-only."
_VIEW_ONLY = (
    "Editing is off, so nothing in this folder changes. To correct its truth, start the app with "
    "“pagelens review FOLDER”. Corrections are added to corrections.jsonl, "
    "and your truth files stay as they are."
)
_ORIGINAL_TRUTH = "“Original truth” in the sidebar hides the corrections. Turn it off to edit."
_LONGEST_NAME = 60


def draw(scene: Scene[AnyScores]) -> None:
    with blocks.row(vertical_alignment="center"):
        with st.container(width=96):
            blocks.heading("Review")
        part = pickers.part(_parts(scene.scores))
        st.space("stretch")
        if editor := editing.editor():
            _reviewer_controls(editor)
    _refusal()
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
        with st.container():  # it is always there, so that the editor keeps its place
            if batches := open_batches(scene.scores.benchmark):
                blocks.show("sample", _sample(scene, batches))
        match scene.scores:
            case SplitScores():
                splitting.draw(scene.of(scene.scores), editor)
            case ImageScores():
                images.draw(scene.of(scene.scores), editor)
            case _:
                assert_never(scene.scores)


def _sample(scene: Scene[AnyScores], batches: dict[str, Progress]) -> Markup:
    """The way to a random sample of each new batch and, within one, to the score that it gives."""
    scores, progress = scene.scores, scene.scores.progress
    if any(own.total == progress.total for own in batches.values()):
        said = (
            progress.caveat
            or f"These {progress.noun}s come in a random order. Label the first few for a fair score."
        )
        links = [link("See the scores →", scene.link(""))] if progress.reviewed else []
    else:
        said, links = "For a fair score of new items, label a random sample:", []
        others = [text for text in scores.settings.where if parse_condition(text)[0].casefold() != BATCH]
        for name, own in batches.items():
            address = scene.link("review", where=[*others, f"{BATCH}={name}"])
            links.append(link(f"{name} ({own.phrase}) →", address))
    return Markup('<p class="pl-quiet">{} {}</p>').format(said, Markup(" · ").join(links))


def _reviewer_controls(editor: Editor) -> None:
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


def _refusal() -> None:
    """Why the last use of the controls changed nothing, if it did not."""
    with st.container():  # it is always there, so that what follows keeps its place
        if reason := st.session_state.pop("reviewer_refusal", ""):
            blocks.text("reviewer refusal", reason, "warning")


def _attempt(change: Callable[[], None]) -> None:
    try:
        change()
    except InputError as error:
        st.session_state["reviewer_refusal"] = str(error)


PAGE = Page(
    "review",
    "Review",
    "edit_note",
    draw,
    needs=lambda benchmark: benchmark.can_be_reviewed,
    options=("original_truth",),
)
