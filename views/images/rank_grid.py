"""A query, and under each model its top results."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.retrieval import Retrieval
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.wording import numbers
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import render
from pagelens.views.images.tiles import Line, Tile, image_tile
from pagelens.views.scene import Scene, Thumbnail

_TILES_PER_PAGE = 200
_RELEVANT_DRAWN = 4


class RankRow(NamedTuple):
    model: str
    colour: str
    summary: str
    tiles: list[Tile]


class Grid(NamedTuple):
    query: Tile
    words: str
    has_picture: bool
    relevant: list[Tile]
    """The pages that were judged relevant, each with the rank that every model gave it."""
    more_relevant: int
    rows: list[RankRow]


def rank_grids(scene: Scene[ImageScores], queries: Iterable[int], models: Sequence[ModelId]) -> Markup:
    return render("rank_grids", grids=[_grid(scene, query, models) for query in queries])


def queries_per_page(scores: ImageScores, models: Sequence[ModelId]) -> int:
    return min(10, math.ceil(_TILES_PER_PAGE / (scores.settings.k * len(models))))


def retrieval_summary(scene: Scene[ImageScores]) -> str:
    scores = scene.scores
    where = in_partition(scores, scene.partition)
    marks = scores.benchmark.relevance.marks
    top = f"its top {scores.settings.k} results"
    if scores.short_runs(scores.retrieval_metric):
        top = f"the results that were saved, up to {scores.settings.k}"
    return f"Each query{where} is shown with {top}. {marks}"


def query_score_name(scores: ImageScores) -> str:
    """For one query, mean average precision is its average precision."""
    return "AP" if scores.retrieval_metric is scores.metric("map") else scores.retrieval_metric.title


def grade_words(grade: int | None) -> str:
    return "not judged" if grade is None else f"grade {grade}" if grade > 0 else "not relevant"


def _grid(scene: Scene[ImageScores], query: int, models: Sequence[ModelId]) -> Grid:
    benchmark = scene.scores.benchmark
    grades = benchmark.relevance.grades(query)
    relevant = [
        page for page, grade in sorted((grades or {}).items(), key=lambda pair: -pair[1]) if grade > 0
    ]
    own = benchmark.catalogue.queries.get(query)
    return Grid(
        image_tile(scene, query),
        own.text if own else "",
        own is None or bool(own.path),
        [_relevant_page(scene, query, page, models) for page in relevant[:_RELEVANT_DRAWN]],
        max(0, len(relevant) - _RELEVANT_DRAWN),
        [_row(scene, query, model, grades) for model in models],
    )


def _relevant_page(scene: Scene[ImageScores], query: int, page: int, models: Sequence[ModelId]) -> Tile:
    scores, lines = scene.scores, []
    for model in models:
        rank = scores.rank_of(model, scene.partition, query, page)
        found = "missed" if rank is None else f"rank {rank:,}"
        lines.append(Line(f"{scores.label(model)}: {found}", rank is not None and rank <= scores.settings.k))
    return image_tile(scene, page, lines)


def _row(scene: Scene[ImageScores], query: int, model: ModelId, grades: Mapping[int, int] | None) -> RankRow:
    scores, metric = scene.scores, scene.scores.retrieval_metric
    retrieval = scores.retrieval(model, scene.partition)
    row = int(np.searchsorted(retrieval.queries, query))
    tally = scores.tally(model, metric, scene.partition)
    name, colour = scores.label(model), model_colour(scores, model)
    if tally is None or query not in tally.items:
        return RankRow(name, colour, "This query is not among those that it is scored on.", [])
    if not retrieval.answered[row]:
        return RankRow(name, colour, "No answer, which scores 0.", [])
    score = numbers.percent(float(tally.per_item[np.searchsorted(tally.items, query)]))
    found = retrieval.found(row)
    ranks = np.flatnonzero(retrieval.places[row] != NOTHING).tolist()
    tiles = [_result(scene, retrieval, row, rank, grades) for rank in ranks]
    return RankRow(name, colour, f"{query_score_name(scores)} {score} · {found}", tiles)


def _result(
    scene: Scene[ImageScores], retrieval: Retrieval, row: int, rank: int, grades: Mapping[int, int] | None
) -> Tile:
    catalogue, rankings = scene.scores.benchmark.catalogue, retrieval.rankings
    image, lines = int(retrieval.results[row, rank]), []
    if grades is not None:
        lines.append(Line(grade_words(grades.get(image))))
    if rankings.measures is not None and np.isfinite(
        measure := rankings.measures[retrieval.places[row, rank]]
    ):
        lines.append(Line(f"{'dist.' if rankings.measure == 'distance' else rankings.measure} {measure:.3g}"))
    if image < len(catalogue):
        tile = image_tile(scene, image, lines)
    else:
        tile = Tile(
            rankings.unknown_ids[image - len(catalogue)],
            Thumbnail(why="The benchmark has no such page."),
            lines,
        )
    unjudged = grades is not None and image not in grades
    return tile._replace(right=bool(retrieval.relevant[row, rank]), badge=str(rank + 1), unjudged=unjudged)
