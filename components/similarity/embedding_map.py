"""The map of a model's embeddings, and the pages that a lasso selects on it."""

import numpy as np
import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.state import url
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.notes import counted
from pagelens.scoring.images.embeddings.similar import embeddings_of, inside, mapped
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.markup import render
from pagelens.views.images.similarity import colourings, drawn_map
from pagelens.views.images.tiles import image_tile
from pagelens.views.scene import Scene

_MOST_NUMBERS = 200
_PAGES_SHOWN = 24


def models_with_vectors(scene: Scene[ImageScores]) -> list[ModelId]:
    return [
        model for model in scene.scores.standings() if embeddings_of(scene.scores, model, scene.partition)
    ]


def draw(scene: Scene[ImageScores]) -> None:
    scores, titles = scene.scores, colourings(scene.scores)
    with blocks.row():
        model = pickers.model(scores, models_with_vectors(scene), drops=["lasso"])
        colouring = url.select("Colour by", "colour", list(titles), shown=titles.__getitem__)
        pickers.partition(scene)
    embeddings = embeddings_of(scores, model, scene.partition)
    assert embeddings is not None
    with st.spinner("Laying out the map. That is done once for each model", show_time=True):
        found = mapped(scores, embeddings)
    size = counted(found.total, "image")
    extent = (
        f"This is a random sample of {len(found.images):,} of the {size}."
        if len(found.images) < found.total
        else f"The map has {size}."
    )
    guide = "Similar ones lie close together. Point at one to see it, or drag a lasso around several."
    blocks.text("map guide", f"{extent} {guide}", "quiet")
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
