"""Correcting the labels of images."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import numpy as np
import streamlit as st

from pagelens.components import blocks
from pagelens.components.state import url
from pagelens.components.state.editing import Editor
from pagelens.components.state.events import Event
from pagelens.scoring.base.corrections import Correction
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.findings.suspects import Suspect, by_class, drafts, labelling, polled, suspects
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.statistics.votes import shortlist_length
from pagelens.scoring.wording.suspects import about_suspects
from pagelens.views.images.review import review_grid, saved_feed, saved_states
from pagelens.views.scene import Scene

_PER_PAGE = 24
_QUEUES = "image_review_queues"
_TITLES = {"unlabelled": "Unlabelled", "by_class": "By proposed class", "suspects": "Suspects"}
_EXPLANATIONS = {
    "unlabelled": "Images with no label, in a random order. Skip none, so that the scores stand for "
    "the rest. A draft is not scored until you accept it.",
    "by_class": "The unlabelled images, with alike ones together. The scores say nothing about the rest "
    "until all are labelled.",
}


@dataclass
class _Queues:
    """The lists as they were when the review began. Every edit changes the ranking, and must move nothing."""

    source: object
    lists: Mapping[str, list[Suspect]]
    explanations: Mapping[str, str]
    shown: dict[int, Suspect] = field(default_factory=dict)
    """By image: the proposal that the reviewer has seen."""


def draw(scene: Scene[ImageScores], editor: Editor) -> None:
    scores, catalogue = scene.scores, scene.scores.benchmark.catalogue
    queues = _queues(scores)
    titles = {name: f"{_TITLES[name]} ({len(found):,})" for name, found in queues.lists.items() if found}
    with blocks.row(vertical_alignment="center"):
        name = url.tabs("List", "list", titles) if len(titles) > 1 else next(iter(titles), "suspects")
        listed = queues.lists[name]
        url.pager(name, len(listed), _PER_PAGE)
        st.space("stretch")
        st.button(
            "Update the list",
            icon=":material/refresh:",
            type="tertiary",
            help="Remove the reviewed images, and rank the others again.",
            on_click=_start_over,
        )
    part = url.part(name, len(listed), _PER_PAGE)
    asked = _asked_for(scores, queues) if part.start == 0 else []
    shown = list({suspect.image: suspect for suspect in [*asked, *listed[part]]}.values())
    queues.shown |= {suspect.image: suspect for suspect in shown}
    blocks.text("list", queues.explanations[name] if listed else "No image is waiting for review.", "quiet")
    if shown:
        blocks.show("label grid", review_grid(scene, shown), on_event=partial(_save, editor, scores, queues))
        names = [catalogue.ids[suspect.image] for suspect in shown]
        blocks.show("label feed", saved_feed(scores, _current(editor), names))


def _queues(scores: ImageScores) -> _Queues:
    benchmark = scores.benchmark
    source = (benchmark.folder, scores.models, scores.settings, benchmark.catalogue.ids)
    queues: _Queues | None = st.session_state.get(_QUEUES)
    if queues is None or queues.source != source:
        drafted, doubts = drafts(scores), [suspect.doubt for suspect in suspects(scores)]
        shortlist = suspects(scores)[: shortlist_length(doubts)]
        lists = {"unlabelled": drafted, "by_class": by_class(drafted), "suspects": shortlist}
        queues = _Queues(source, lists, _EXPLANATIONS | {"suspects": about_suspects(doubts)})
        st.session_state[_QUEUES] = queues
    return queues


def _start_over() -> None:
    st.session_state.pop(_QUEUES, None)
    url.update(dict.fromkeys(["image", *(f"at_{name}" for name in _TITLES)]))


def _asked_for(scores: ImageScores, queues: _Queues) -> list[Suspect]:
    """The image that the URL names, suspect or not."""
    if not (name := url.text("image")):
        return []
    try:
        return [_proposal(scores, queues, name)]
    except InputError as error:
        blocks.text("unknown image", str(error), "warning")
        return []


def _proposal(scores: ImageScores, queues: _Queues, name: str) -> Suspect:
    image = scores.benchmark.catalogue.positions.get(name)
    if image is None:
        raise InputError(f"The benchmark has no image {quoted(name)}.")
    return queues.shown.get(image) or polled(scores, np.array([image]))[0]


def _current(editor: Editor) -> ImageBenchmark:
    return cast(ImageBenchmark, editor.benchmark)


def _save(editor: Editor, scores: ImageScores, queues: _Queues, event: Event) -> dict[str, Any]:
    """Each edit comes with the revision that the reviewer saw. The reply marks those that met a conflict."""
    benchmark, edits = _current(editor), event.data["edits"]

    def correction(edit: Mapping[str, Any]) -> Correction:
        name = edit["id"]
        if "label" in edit:
            shown = _proposal(scores, queues, name)
            return labelling(benchmark, shown, edit["label"], event.id, typed=bool(edit.get("typed")))
        if edit.get("undo") and benchmark.corrections.standing(name):
            return benchmark.corrections.reverting(name, event=event.id)
        excluded, reverted = bool(edit.get("excluded")), bool(edit.get("undo"))
        return Correction(
            name, note=edit.get("note", ""), excluded=excluded, reverted=reverted, event=event.id
        )

    def revision(edit: Mapping[str, Any]) -> int:
        """A newer revision is no conflict if the edit replaces no decision, or one that says the same."""
        name, log = edit["id"], benchmark.corrections
        decision = saved_states(benchmark, [name])[name]["decision"]
        agrees = not decision or edit.get("label") == (None if decision["excluded"] else decision["label"])
        return log.revision(name) if agrees and not edit.get("undo") else int(edit["revision"])

    revisions = {edit["id"]: revision(edit) for edit in edits}
    contested = editor.save_uncontested([correction(edit) for edit in edits], based_on=revisions)
    states = saved_states(_current(editor), revisions)
    return {name: state | {"conflict": name in contested} for name, state in states.items()}
