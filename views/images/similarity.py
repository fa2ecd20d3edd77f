"""A map of a model's embeddings, and one image's neighbours under each model."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.selection import attribute, dividing_attributes
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.images.embeddings.similar import Map, Neighbour, neighbours, right_answers
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.colours import NO_TYPE, model_colour, type_colour
from pagelens.views.elements.markup import render
from pagelens.views.images.rank_grid import Grid, RankRow, measure_line
from pagelens.views.images.tiles import Tile, image_tile
from pagelens.views.scene import Scene

_BY_CLASS, _BY_RESULT, _BY_ATTRIBUTE = "class", "result", "attribute:"
_NO_VALUE = "(none)"
_COLOURS = 12
_SHAPES = ("circle", "square", "diamond")
_MOST_IN_LEGEND = 36


class Mark(NamedTuple):
    name: str
    colour: str
    shape: str = "circle"


_RIGHT, _WRONG = Mark("Right", "#2f9e6e"), Mark("Wrong", "#e5484d", "cross")
_UNTESTED = Mark("Not tested", NO_TYPE, "dot")


def colourings(scores: ImageScores) -> dict[str, str]:
    """The title of each way to colour a map."""
    found = {_BY_CLASS: "Class"} if scores.benchmark.catalogue.classes else {}
    found[_BY_RESULT] = "Right and wrong"
    return found | {
        f"{_BY_ATTRIBUTE}{name}": f"Attribute: {name}" for name in dividing_attributes(scores.benchmark)
    }


def drawn_map(
    scene: Scene[ImageScores], model: ModelId, found: Map, colouring: str, lasso: Floats | None
) -> Markup:
    images = found.images.tolist()
    marks = _marks(scene, model, images, colouring)
    counts = Counter(marks)
    groups = {mark: index for index, mark in enumerate(sorted(counts))}
    points = [
        [x, y, groups[mark], scene.scores.item_name(image), scene.pictures.of_image(image).small]
        for image, mark, (x, y) in zip(
            images, marks, found.places.astype(float).round(4).tolist(), strict=True
        )
    ]
    data = {
        "points": points,
        "groups": list(groups),
        "lasso": [] if lasso is None else lasso.tolist(),
        "link": scene.link("similarity", part="neighbours"),
    }
    legend = [(index, mark, counts[mark]) for mark, index in groups.items()]
    return render(
        "map", data=data, legend=legend[:_MOST_IN_LEGEND], unlisted=max(0, len(legend) - _MOST_IN_LEGEND)
    )


def _marks(scene: Scene[ImageScores], model: ModelId, images: Sequence[int], colouring: str) -> list[Mark]:
    benchmark = scene.scores.benchmark
    if colouring == _BY_RESULT:
        right = right_answers(scene.scores, model, scene.partition)
        # A search that begins with a result that was not judged has missed, and need not be wrong.
        failed = _WRONG if model in scene.scores.classifiers else _WRONG._replace(name="Missed")
        return [(_RIGHT if right[image] else failed) if image in right else _UNTESTED for image in images]
    if colouring == _BY_CLASS:
        names, codes = benchmark.catalogue.classes, benchmark.catalogue.labels
    else:
        values = attribute(benchmark, colouring.removeprefix(_BY_ATTRIBUTE))
        names, codes = values.values, np.full(len(benchmark.catalogue), -1)
        for code, value in enumerate(names):
            codes[values.having(value)] = code
    return [
        Mark(names[code], type_colour(code), _SHAPES[code // _COLOURS % len(_SHAPES)])
        if code >= 0
        else Mark(_NO_VALUE, NO_TYPE, "dot")
        for code in codes[images].tolist()
    ]


def neighbour_grid(scene: Scene[ImageScores], image: int, models: Sequence[ModelId]) -> Markup:
    scores, catalogue = scene.scores, scene.scores.benchmark.catalogue
    own_class = catalogue.class_name(image)

    def tile(rank: int, found: Neighbour) -> Tile:
        lines = [] if found.distance is None else [measure_line("distance", found.distance)]
        other_class = catalogue.class_name(found.image)
        same = other_class == own_class if own_class and other_class else None
        return image_tile(scene, found.image, lines)._replace(right=same, badge=str(rank))

    def row(model: ModelId) -> RankRow:
        found = neighbours(scores, model, scene.partition, image)
        if not found:
            summary = "It saved neither a vector nor a ranking for this image."
        else:
            summary = "From its saved ranking." if found[0].distance is None else ""
        return RankRow(
            scores.label(model),
            model_colour(scores, model),
            summary,
            [tile(*ranked) for ranked in enumerate(found, start=1)],
        )

    query = image_tile(scene, image)._replace(similar_link="")
    return render("rank_grids", grids=[Grid(query.name, query, [row(model) for model in models])])
