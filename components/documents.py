"""Choosing one of a benchmark's documents, of which there may be very many."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from pagelens.components import blocks
from pagelens.components.frame.progress import download_progress
from pagelens.components.server.pictures import RoutedPictures, renderer
from pagelens.components.state import url
from pagelens.media.sources import PictureError
from pagelens.scoring.core.notes import quoted
from pagelens.scoring.splitting.findings.agreement import agreement
from pagelens.scoring.splitting.records import Document
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.scene import Scene

_LISTED = 100
_OF_ONE_DOCUMENT = ("page", "enlarged")


def document_order(scores: SplitScores) -> list[int]:
    """The positions of all documents, worst first. Unlabelled ones follow, the most disputed first."""
    unlabelled = () if scores.benchmark.labelled.all() else agreement(scores).unlabelled
    return list(dict.fromkeys([*scores.worst_items(), *unlabelled, *range(len(scores.benchmark.documents))]))


def pick_document(scores: SplitScores, order: Sequence[int]) -> int:
    """The position of the document to show. The box lists only the documents near it in `order`."""
    benchmark = scores.benchmark
    asked = url.text("doc")
    # What is typed into the box may be any part of a name.
    similar = (position for position in order if asked.casefold() in scores.item_name(position).casefold())
    found = benchmark.positions[asked] if asked in benchmark.positions else next(similar, None)
    place = order.index(order[0] if found is None else found)
    start = max(0, min(place - _LISTED // 2, len(order) - _LISTED))
    names = [scores.item_name(position) for position in order[start : start + _LISTED]]
    name, is_partial = scores.item_name(order[place]), len(order) > _LISTED
    if found is not None:
        url.hold("doc", name)
    hint = ". Type a name to find any" if is_partial else ""
    first = "worst" if scores.benchmark.labelled.any() else "most disputed"
    with blocks.row():
        st.selectbox(
            f"Document {place + 1:,} of {len(order):,}, {first} first{hint}",
            names,
            accept_new_options=is_partial,
            **url.bound("doc", name, drops=_OF_ONE_DOCUMENT, labels=names),
        )
        for label, key, step in (("‹ Worse", "W", -1), ("Better ›", "B", 1)):
            st.button(
                label,
                help=f"Or press {key}",
                disabled=not 0 <= place + step < len(order),
                on_click=step_document,
                args=(scores, order, step),
            )
    if found is None:
        blocks.text(
            "unknown document", f"No document is called {quoted(asked)}. This is the worst one.", "warning"
        )
    return order[place]


def step_document(scores: SplitScores, order: Sequence[int], step: int) -> None:
    """Open the document `step` places on from the one in the URL, which may not have been drawn yet."""
    current = scores.benchmark.positions.get(url.text("doc"), order[0])
    if 0 <= (place := order.index(current) + step) < len(order):
        url.update({"doc": scores.item_name(order[place])}, _OF_ONE_DOCUMENT)


def pdf_state(scene: Scene[SplitScores], document: Document) -> None:
    """The progress of a PDF's download, while it lasts. A failure shows in place of each page."""
    assert isinstance(scene.pictures, RoutedPictures)
    with suppress(PictureError), st.container(key="downloading"):
        source = scene.pictures.source_of(document)
        if source.url and not (download := renderer().download(source)).finished.is_set():
            download_progress(download)
