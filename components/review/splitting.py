"""Correcting the truth of documents: which to show next, and saving what the editor sends."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

import streamlit as st

from pagelens.components import blocks
from pagelens.components.documents import pdf_state
from pagelens.components.state import url
from pagelens.components.state.editing import Editor
from pagelens.components.state.events import Event
from pagelens.folders.corrections import ConflictError
from pagelens.scoring.base.corrections import Correction
from pagelens.scoring.base.truth_progress import random_rank
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.findings.drafts import draft
from pagelens.scoring.splitting.findings.suspects import suspects
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.splitting.versions import lines_between, saved_version
from pagelens.views.scene import Scene
from pagelens.views.splitting.editor import editor_feed, editor_frame, saved_state, sent_version

_SENT_AHEAD = 2
_LISTED = 200


def draw(scene: Scene[SplitScores], editor: Editor) -> None:
    scores, read_at = scene.scores, time.time()
    benchmark = cast(SplitBenchmark, editor.benchmark)
    order = [name for name in _order(scores, _scope(editor)) if name in benchmark.positions]
    done = _confirmed(benchmark)
    asked = url.text("doc")
    similar = (name for name in order if asked and asked.casefold() in name.casefold())
    found = asked if asked in order else next(similar, None)
    current = found or next((name for name in order if name not in done), order[0])
    if found or not asked:
        url.hold("doc", current)
    place = order.index(current)
    later = order[place + 1 :] + order[:place]
    waiting = [name for name in later if name not in done]
    facts = {
        "scope": _scope(editor),
        "readAt": read_at,
        "asked": asked,
        "found": bool(found or not asked),
        "waiting": [*waiting[:_LISTED], *([] if current in done else [current])],
        "listed": [current, *later[:_LISTED]],
        "progress": f"{len(done.intersection(order)):,} of {len(order):,} confirmed",
    }
    with st.container(gap=None):
        blocks.show("editor", editor_frame(), on_event=partial(save, scores, editor))
        blocks.show("editor feed", editor_feed(scene, benchmark, [current, *waiting[:_SENT_AHEAD]], facts))
    pdf_state(scene, scores.benchmark.documents[scores.benchmark.positions[current]])


def save(scores: SplitScores, editor: Editor, event: Event) -> dict[str, Any]:
    """Store the version in an event. The reply says what is saved now, and if there was a conflict."""
    sent, benchmark = event.data, cast(SplitBenchmark, editor.benchmark)
    name = sent["document"]
    if sent["scope"] != _scope(editor):
        raise InputError("Another benchmark is open now.")
    if name not in benchmark.positions or name not in scores.benchmark.positions:
        raise InputError(f"The benchmark no longer has a document {quoted(name)}.")
    first_draft = draft(scores, scores.benchmark.positions[name])
    old, new = saved_version(benchmark, name, first_draft), sent_version(sent)
    lines = lines_between(benchmark, name, old, new, first_draft)
    if sent["note"]:
        lines.append(Correction(name, note=sent["note"]))
    conflict = False
    try:
        if lines:
            editor.save([replace(line, event=event.id) for line in lines], based_on={name: sent["based_on"]})
    except ConflictError:
        conflict = True
    read_at = time.time()
    saved = saved_state(cast(SplitBenchmark, editor.benchmark), name, first_draft)
    return {"saved": saved, "conflict": conflict, "readAt": read_at}


def _scope(editor: Editor) -> str:
    """What the browser knows the benchmark by, since it is not told the server's paths."""
    return hashlib.sha256(bytes(editor.folder.log_folder)).hexdigest()[:16]


def _confirmed(benchmark: SplitBenchmark) -> set[str]:
    unlabelled = {d.name for d in (benchmark.saved or benchmark).documents if not d.truth}
    return {
        name
        for name, decisions in benchmark.corrections.decisions.items()
        if name in benchmark.positions
        and benchmark.labelled[benchmark.positions[name]]
        and (name in unlabelled or any(decision.confirmed for decision in decisions))
    }


def _order(scores: SplitScores, scope: str) -> Sequence[str]:
    """Unlabelled documents in a random order, then the suspects, then the rest. No edit changes it."""
    key = (scope, tuple(scores.models), tuple(scores.benchmark.positions))
    if st.session_state.get("review_order", (None,))[0] != key:
        documents = scores.benchmark.documents
        unlabelled = sorted((d for d in documents if not d.truth), key=lambda d: random_rank(d.name))
        suspected = (documents[suspect.document] for suspect in suspects(scores))
        names = dict.fromkeys(document.name for document in (*unlabelled, *suspected, *documents))
        st.session_state["review_order"] = (key, list(names))
    order: list[str] = st.session_state["review_order"][1]
    return order
