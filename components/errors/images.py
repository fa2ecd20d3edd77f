"""The parts of the Errors page for images."""

import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.errors import sensitivity
from pagelens.components.parts import Part
from pagelens.scoring.core.notes import counted
from pagelens.scoring.images.findings.cases import failed_by_all
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.wording.sentences import NO_SUSPECTS, SUSPECTS
from pagelens.views.elements.markup import link, render
from pagelens.views.images import errors
from pagelens.views.images.classes import classification_summary, images_of
from pagelens.views.images.rank_grid import queries_per_page, rank_grids
from pagelens.views.images.tiles import gallery
from pagelens.views.scene import Scene


def mistakes(scene: Scene[ImageScores]) -> None:
    scores = scene.scores
    with blocks.row():
        model = pickers.model(scores, [m for m in scores.standings() if m in scores.classifiers], width=320)
        pickers.partition(scene, width=260)
    blocks.section("Most confused classes", classification_summary(scene, model))
    blocks.table("pairs", errors.confused_pairs(scene, model), 8)

    images, description = images_of(scene, model, "", "")
    blocks.section("Misclassified images", description)
    blocks.listing("mistakes", images.tolist(), 24, lambda shown: gallery(scene, shown, [model]))


def failed_queries(scene: Scene[ImageScores]) -> None:
    scores = scene.scores
    pickers.partition(scene, width=260)
    queries, models = failed_by_all(scores, scene.partition).tolist(), scores.ranked(scores.retrieval_metric)
    top, count = f"in its top {scores.settings.k}", counted(len(queries), "query", "queries")
    said = f"For {count}, no model has a relevant result {top}."
    if not queries:
        said = f"There are none: for every query, some model has a relevant result {top}."
    blocks.section("Queries that every model fails", said)
    if not queries:
        blocks.show("worst", link("See the worst queries →", scene.link("retrieval", order="worst")))
        return
    size = queries_per_page(scores, scores.retrievers)
    blocks.listing("queries", queries, size, lambda shown: rank_grids(scene, shown, models))


def suspect_labels(scene: Scene[ImageScores]) -> None:
    scores, table = scene.scores, errors.suspect_table(scene)
    sentences = [SUSPECTS]
    if len(scores.partitions) > 1:
        sentences.append("All partitions count.")
    if set(scores.retrievers) - set(scores.classifiers):
        sentences.append("A model without predictions votes with the labels of its top results.")
    blocks.section("Suspect labels", " ".join(sentences))
    if not table.items:
        blocks.text("none", NO_SUSPECTS)
        return
    pictures = st.container()
    tiles = [errors.suspect_tile(scene, suspect) for suspect in blocks.table("suspects", table, 14)]
    with pictures:
        blocks.show("suspect images", render("gallery", tiles=tiles, wide=False))


def parts(scores: ImageScores) -> dict[str, Part]:
    """The parts that apply, by their name in the URL."""
    offered = {}
    if scores.classifiers:
        offered["mistakes"] = Part("Mistakes", mistakes)
    if scores.retrievers:
        offered["queries"] = Part("Failed queries", failed_queries)
    if scores.benchmark.catalogue.classes:
        offered["suspects"] = Part("Suspect labels", suspect_labels)
    if scores.retrievers:
        offered["sensitivity"] = Part("Sensitivity", sensitivity.of_retrievers)
    return offered
