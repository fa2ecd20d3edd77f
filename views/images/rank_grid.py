"""A query, and under each model its top results."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.common.arrays import Ints
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.retrieval import Retrieval
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements import numbers
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import render
from pagelens.views.images.tiles import Line, Tile, class_line, correction_link, image_tile
from pagelens.views.scene import Scene, Thumbnail
from pagelens.views.sentences import in_partition

_TILES_PER_PAGE = 200


class RankRow(NamedTuple):
    model: str
    colour: str
    summary: str
    tiles: list[Tile]


def rank_grids(scene: Scene[ImageScores], queries: Iterable[int], models: Sequence[ModelId]) -> Markup:
    grids = [(image_tile(scene, query), [_row(scene, query, model) for model in models]) for query in queries]
    return render("rank_grids", grids=grids)


def queries_per_page(scores: ImageScores, models: Sequence[ModelId]) -> int:
    return min(10, math.ceil(_TILES_PER_PAGE / (scores.settings.k * len(models))))


def ordered_queries(scene: Scene[ImageScores], model: ModelId, order: str, class_name: str = "") -> Ints:
    """The scored queries by a model's AP, "worst" or "best" first, or else in the labels' order."""
    scores, catalogue = scene.scores, scene.scores.benchmark.catalogue
    tally = scores.tally(model, scores.metric("map"), scene.partition)
    if tally is None:
        return np.zeros(0, dtype=int)
    queries = tally.items[np.argsort(tally.per_item * {"worst": 1, "best": -1}.get(order, 0), kind="stable")]
    return catalogue.of_class(queries, class_name)


def retrieval_summary(scene: Scene[ImageScores]) -> str:
    scores = scene.scores
    relevant = "was judged so" if scores.benchmark.judgements else "has the query's class"
    where = in_partition(scores, scene.partition)
    return (
        f"Each query{where} with its top {scores.settings.k} results. One is relevant (✓) if it {relevant}."
    )


def _row(scene: Scene[ImageScores], query: int, model: ModelId) -> RankRow:
    scores = scene.scores
    retrieval = scores.retrieval(model, scene.partition)
    row = int(np.searchsorted(retrieval.queries, query))
    tally = scores.tally(model, scores.metric("map"), scene.partition)
    name, colour = scores.label(model), model_colour(scores, model)
    if tally is None or query not in tally.items:
        return RankRow(name, colour, "This query is not among those that it is scored on.", [])
    if not retrieval.answered[row]:
        return RankRow(name, colour, "No answer, which scores 0.", [])
    precision = numbers.percent(float(tally.per_item[np.searchsorted(tally.items, query)]))
    summary = f"AP {precision} · {retrieval.hits[row]} of {scores.settings.k} relevant"
    ranks = np.flatnonzero(retrieval.places[row] != NOTHING).tolist()
    return RankRow(name, colour, summary, [_result(scene, retrieval, row, rank) for rank in ranks])


def _result(scene: Scene[ImageScores], retrieval: Retrieval, row: int, rank: int) -> Tile:
    catalogue, rankings = scene.scores.benchmark.catalogue, retrieval.rankings
    image, relevant = int(retrieval.results[row, rank]), bool(retrieval.relevant[row, rank])
    if image < len(catalogue):
        name, picture, lines = catalogue.ids[image], scene.pictures.of_image(image), class_line(scene, image)
    else:
        name, picture, lines = (
            rankings.unknown_ids[image - len(catalogue)],
            Thumbnail(why="No label has this id."),
            [],
        )
    if rankings.measures is not None and np.isfinite(
        measure := rankings.measures[retrieval.places[row, rank]]
    ):
        lines.append(Line(f"{'dist.' if rankings.measure == 'distance' else rankings.measure} {measure:.3g}"))
    link = correction_link(scene, image) if image < len(catalogue) else ""
    return Tile(name, picture, lines, relevant, str(rank + 1), link)
