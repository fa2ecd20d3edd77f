"""Page images with what is known of each."""

from collections.abc import Iterable, Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.images.embeddings.similar import can_find_similar
from pagelens.scoring.images.records import Catalogue
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.colours import type_colour
from pagelens.views.elements.confusion import name_of
from pagelens.views.elements.markup import render
from pagelens.views.scene import Scene, Thumbnail

_LONGEST_TEXT = 1500


class Line(NamedTuple):
    text: str
    right: bool | None = None
    colour: str = ""
    style: str = ""
    """A "detail" is shown only beside the enlarged picture, and "one-line" is cut to fit."""


class Tile(NamedTuple):
    name: str
    picture: Thumbnail
    lines: Sequence[Line]
    right: bool | None = None
    badge: str = ""
    correction_link: str = ""
    similar_link: str = ""
    text: str = ""
    """What stands in place of a picture, for a page that is known only by its text."""


def _known_lines(catalogue: Catalogue, image: int) -> list[Line]:
    """An image is known by its class, and a page that queries search by its document and number."""
    if name := catalogue.class_name(image):
        return [Line(name, colour=type_colour(int(catalogue.labels[image])))]
    if catalogue.classes or image in catalogue.queries:
        return []
    file = PureWindowsPath(catalogue.paths[image]).stem if catalogue.paths else ""
    if image in catalogue.pages and (document := catalogue.documents.get(image, file)):
        return [Line(document, style="one-line"), Line(f"page {catalogue.pages[image]}")]
    return [Line(catalogue.ids[image], style="one-line")]


def correction_link(scene: Scene[ImageScores], image: int) -> str:
    """Empty where there are no classes to choose from, as in a search benchmark."""
    catalogue = scene.scores.benchmark.catalogue
    return scene.review_link(image=catalogue.ids[image]) if catalogue.classes else ""


def similar_link(scene: Scene[ImageScores], image: int) -> str:
    """Empty where no chosen model can say what is similar."""
    has_neighbours = image not in scene.scores.benchmark.catalogue.queries and can_find_similar(scene.scores)
    return (
        scene.link("similarity", part="neighbours", image=scene.scores.item_name(image))
        if has_neighbours
        else ""
    )


def image_tile(scene: Scene[ImageScores], image: int, lines: Sequence[Line] = ()) -> Tile:
    return Tile(
        scene.scores.item_name(image),
        scene.pictures.of_image(image),
        [*_known_lines(scene.scores.benchmark.catalogue, image), *lines],
        correction_link=correction_link(scene, image),
        similar_link=similar_link(scene, image),
        text=scene.scores.benchmark.catalogue.texts.get(image, "")[:_LONGEST_TEXT],
    )


def prediction_line(scene: Scene[ImageScores], model: ModelId, image: int, *, named: bool) -> Line:
    answers = scene.scores.classification(model, scene.partition)
    row = int(np.searchsorted(answers.images, image))
    confidence = float(answers.confidence[row])
    text = name_of(answers.classes, int(answers.predicted[row]))
    text += "" if np.isnan(confidence) else f" ({confidence:.2f})"
    return Line(
        f"{scene.scores.label(model)}: {text}" if named else text,
        bool(answers.true[row] == answers.predicted[row]),
    )


def gallery(scene: Scene[ImageScores], images: Iterable[int], models: Sequence[ModelId]) -> Markup:
    """Test images, each with its true class and what the classifiers said."""
    tiles = [
        image_tile(
            scene, image, [prediction_line(scene, model, image, named=len(models) > 1) for model in models]
        )
        for image in images
    ]
    return render("gallery", tiles=tiles, wide=len(models) > 1)
