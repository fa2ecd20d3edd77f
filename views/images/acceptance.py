"""The misclassified images that a threshold would let through."""

from collections.abc import Sequence
from dataclasses import replace

from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.statistics.confidences import Confidences
from pagelens.views.elements.markup import render
from pagelens.views.images.tiles import Line, Tile, image_tile, prediction_line
from pagelens.views.scene import Scene


def accepted_errors(
    scene: Scene[ImageScores], model: ModelId, confidences: Confidences, entries: Sequence[int]
) -> Markup:
    partitions = scene.scores.partitions

    def tile(entry: int) -> Tile:
        image, partition = int(confidences.items[entry]), partitions[confidences.places[entry]]
        said = prediction_line(replace(scene, partition=partition), model, image, named=False)
        where = [Line(f"Partition {partition}")] if len(partitions) > 1 else []
        return image_tile(scene, image, [said, *where])

    return render("gallery", tiles=[tile(entry) for entry in entries], wide=False)
