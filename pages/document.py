"""One document's pages, under the truth's band and each model's."""

import streamlit as st

from pagelens.components import blocks
from pagelens.components.documents import document_order, pdf_state, pick_document, step_document
from pagelens.components.frame.shell import Page
from pagelens.components.state import url
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements.markup import verdict
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import strip
from pagelens.views.splitting.tables import document_scores, segment_table


def draw(scene: Scene[SplitScores]) -> None:
    scores = scene.scores
    blocks.heading("Document")
    order = document_order(scores)
    position = pick_document(scores, order)
    pdf_state(scene, scores.benchmark.documents[position])
    blocks.show(
        "strip",
        strip(scene, position, scores.standings(), main=True),
        on_event=lambda event: step_document(scores, order, event.data["step"]),
    )

    if not scores.benchmark.labelled[position]:
        links = [("Review it", scene.link("review", doc=scores.item_name(position)))]
        lead = "This document has no truth yet, so it counts in no score."
        blocks.show("unlabelled", verdict(lead, links=links))
        return

    if scores.models:
        further = url.flag("further")
        metrics = scores.main_metrics(further=True) if further else [scores.ranking_metric]
        blocks.section("Scores on this document")
        table = document_scores(scores, position, metrics)
        with st.container(width="stretch" if further else 480):
            blocks.table("scores", table, extras=lambda: url.toggle("More metrics", "further"))

    blocks.section("Segments")
    blocks.table("segments", segment_table(scene, position), 25)


PAGE = Page("document", "Document", "view_week", draw, "splitting")
