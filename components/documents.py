"""Choosing one of a benchmark's documents, of which there may be very many."""

from contextlib import suppress

import streamlit as st

from pagelens.components import blocks
from pagelens.components.progress import download_progress
from pagelens.components.server.pictures import RoutedPictures, renderer
from pagelens.components.state import url
from pagelens.media.sources import PictureError
from pagelens.scoring.notes import quoted
from pagelens.scoring.splitting.records import Document
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.heat_map import worst_documents
from pagelens.views.scene import Scene

_LISTED = 100
_OF_ONE_DOCUMENT = ("page", "enlarged")


def pick_document(scores: SplitScores) -> int:
    """Its position. The list is worst first, and holds only the neighbourhood of the choice."""
    benchmark = scores.benchmark
    order = list(dict.fromkeys([*worst_documents(scores), *range(len(benchmark.documents))]))
    asked = st.query_params.get("doc", "")
    # What is typed into the box may be any part of a name.
    similar = (position for position in order if asked.casefold() in scores.item_name(position).casefold())
    found = benchmark.positions[asked] if asked in benchmark.positions else next(similar, None)
    place = order.index(order[0] if found is None else found)
    start = max(0, min(place - _LISTED // 2, len(order) - _LISTED))
    partial = len(order) > _LISTED
    with blocks.row():
        st.selectbox(
            f"Document {place + 1:,} of {len(order):,}, worst first" + ". Type a name to find any" * partial,
            [scores.item_name(position) for position in order[start : start + _LISTED]],
            accept_new_options=partial,
            **url.bound("doc", scores.item_name(order[place]), drops=_OF_ONE_DOCUMENT),
        )
        for label, step in (("‹ Worse", -1), ("Better ›", 1)):
            exists = 0 <= place + step < len(order)
            change = {"doc": scores.item_name(order[place + step])} if exists else {}
            st.button(label, disabled=not exists, on_click=url.update, args=(change, _OF_ONE_DOCUMENT))
    if found is None:
        blocks.text(
            "unknown document", f"No document is called {quoted(asked)}. This is the worst one.", "warning"
        )
    return order[place]


def pdf_state(scene: Scene[SplitScores], document: Document) -> None:
    """The progress of a PDF's download, while it lasts. A failure shows in place of each page."""
    assert isinstance(scene.pictures, RoutedPictures)
    with suppress(PictureError), st.container():
        source = scene.pictures.source_of(document)
        if source.url and not (download := renderer().download(source)).finished.is_set():
            download_progress(download)
