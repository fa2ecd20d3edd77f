"""One image's neighbours under each model."""

import numpy as np

from pagelens.components import blocks, pickers
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.images.similarity import neighbour_grid
from pagelens.views.scene import Scene


def draw(scene: Scene[ImageScores]) -> None:
    scores, catalogue = scene.scores, scene.scores.benchmark.catalogue
    with blocks.row():
        searched = pickers.image_search()
        pickers.partition(scene)
    if not searched:
        advice = "Type an image's name, click a point on the map, or choose “Find similar” at any picture."
        blocks.text("neighbours guide", advice, "quiet")
        return
    same_class = " ✓ marks one of the same class." if catalogue.classes else ""
    blocks.text(
        "neighbours guide",
        f"The {scores.settings.k} nearest of all images, whatever their role.{same_class}",
        "quiet",
    )
    models = [model for model in scores.standings() if model in scores.retrievers]
    pickers.searched_image(
        scene,
        "similarity",
        searched,
        np.arange(len(catalogue)),
        lambda image: neighbour_grid(scene, image, models),
    )
