"""Which pages a model finds alike, and which are copies of each other."""

import numpy as np
import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.frame.shell import Page
from pagelens.components.pickers import Part
from pagelens.components.server.pictures import RoutedPictures, renderer
from pagelens.components.state import url
from pagelens.media.copies import find_copies
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.notes import counted
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.embeddings.similar import can_find_similar, embeddings_of, inside, mapped
from pagelens.scoring.images.findings.copies import examined, without_copies
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.markup import render, verdict
from pagelens.views.images.copies import WITHOUT_COPIES, effect_table, side_by_side, summary
from pagelens.views.images.similarity import colourings, drawn_map, neighbour_grid
from pagelens.views.images.tiles import image_tile
from pagelens.views.scene import Scene

_MOST_NUMBERS = 200
_PAGES_SHOWN = 24
_UNASKED_UP_TO = 5000
_GROUPS_SHOWN = 6


def draw(scene: Scene[ImageScores]) -> None:
    blocks.heading("Similarity")
    parts = {}
    if _models_with_vectors(scene):
        parts["map"] = Part("Map", _map)
    if can_find_similar(scene.scores):
        parts["neighbours"] = Part("Find similar", _neighbours)
    if url.text("image") and "neighbours" in parts and not url.text("part"):
        url.hold("part", "neighbours")
    pickers.part(parts | {"copies": Part("Copies and leaks", _copies)}).draw(scene)


def _has_pictures_or_vectors(benchmark: ImageBenchmark) -> bool:
    """Copies matter among classes and partitions, and not among the pages that text queries search."""
    catalogue = benchmark.catalogue
    is_text_search = catalogue.query_kind.in_words and not benchmark.has_labels
    return (any(catalogue.paths) and not is_text_search) or "pca" in benchmark.adjustable_settings


def _models_with_vectors(scene: Scene[ImageScores]) -> list[ModelId]:
    return [
        model for model in scene.scores.standings() if embeddings_of(scene.scores, model, scene.partition)
    ]


def _map(scene: Scene[ImageScores]) -> None:
    scores, titles = scene.scores, colourings(scene.scores)
    with blocks.row():
        model = pickers.model(scores, _models_with_vectors(scene), drops=["lasso"])
        colouring = url.select("Colour by", "colour", list(titles), shown=titles.__getitem__)
        pickers.partition(scene)
    embeddings = embeddings_of(scores, model, scene.partition)
    assert embeddings is not None
    with st.spinner("Laying out the map", show_time=True):
        found = mapped(scores, embeddings)
    guide = "Similar images lie close together. Drag around some to see them."
    if len(found.images) < found.total:
        guide += f" This is a random sample of {len(found.images):,} of the {found.total:,} images."
    blocks.text("map guide", guide, "quiet")
    lasso = _lasso_in_url()
    blocks.show(
        "map",
        drawn_map(scene, model, found, colouring, lasso),
        on_event=lambda event: url.update({"lasso": ",".join(map(str, event.data["lasso"])) or None}),
    )
    if lasso is not None:
        selected = found.images[inside(found.places, lasso)].tolist()
        blocks.section(f"{counted(len(selected), 'image')} in the lasso", key="lasso")
        blocks.listing(
            "lasso",
            selected,
            _PAGES_SHOWN,
            lambda shown: render("gallery", tiles=[image_tile(scene, image) for image in shown], wide=False),
        )


def _lasso_in_url() -> Floats | None:
    try:
        corners = np.array(url.text("lasso").split(",")[:_MOST_NUMBERS], dtype=float).reshape(-1, 2)
    except ValueError:
        return None
    return corners if len(corners) > 2 and np.isfinite(corners).all() else None


def _neighbours(scene: Scene[ImageScores]) -> None:
    scores, catalogue = scene.scores, scene.scores.benchmark.catalogue
    with blocks.row():
        searched = pickers.image_search()
        pickers.partition(scene)
    if not searched:
        advice = "Type an image's name, or enlarge any picture and choose “Find similar”."
        blocks.text("neighbours guide", advice, "quiet")
        return
    models = [model for model in scores.standings() if model in scores.retrievers]
    pickers.searched_image(
        scene,
        "similarity",
        searched,
        np.arange(len(catalogue)),
        lambda image: neighbour_grid(scene, image, models),
    )


def _copies(scene: Scene[ImageScores]) -> None:
    assert isinstance(scene.pictures, RoutedPictures)
    scores, count = scene.scores, scene.scores.benchmark.catalogue.image_count
    question = f"Look for copies. That reads all {count:,} pictures once, which takes a while"
    if count > _UNASKED_UP_TO and not url.toggle(question, "search"):
        return
    copies = find_copies(scores.benchmark, renderer(), confined=scene.pictures.confined)
    groups = examined(scores.benchmark, copies.groups)
    lead, *more = summary(copies, groups)
    rule = "A copy may be rescaled or recompressed. A form that was filled in twice is no copy."
    blocks.show("copies found", verdict(lead, [" ".join(more), rule]))
    if groups:
        blocks.listing("copies", groups, _GROUPS_SHOWN, lambda shown: side_by_side(scene, shown))
    if without := without_copies(scores, copies):
        blocks.section("Scores without the copies", WITHOUT_COPIES)
        blocks.table("without copies", effect_table(scores, without))


PAGE = Page(
    "similarity",
    "Similarity",
    "scatter_plot",
    draw,
    "images",
    _has_pictures_or_vectors,
    options=("k", "pca", "normalise"),
)
