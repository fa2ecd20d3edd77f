"""A query, and under each model its top results."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.retrieval import Retrieval
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.wording import numbers
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import render
from pagelens.views.images.tiles import Line, Tile, image_tile
from pagelens.views.scene import Scene, Thumbnail

NO_SUCH_PAGE = Thumbnail(why="The benchmark has no such page.")
_TILES_PER_PAGE = 200
_MOST_RELEVANT = 50
_IDENTICAL = 1e-6


class RankRow(NamedTuple):
    model: str
    colour: str
    summary: str
    tiles: list[Tile]


class Grid(NamedTuple):
    name: str
    picture: Tile | None
    rows: list[RankRow]
    words: str = ""
    document: str = ""
    """The one that the query is asked of, which its results then need not name."""
    relevant: Sequence[Tile] = ()
    """The first of the pages that were judged relevant. Those that a model found lead."""
    relevant_count: int = 0


def rank_grids(scene: Scene[ImageScores], queries: Iterable[int], models: Sequence[ModelId]) -> Markup:
    return render("rank_grids", grids=[_grid(scene, query, models) for query in queries])


def queries_per_page(scores: ImageScores, models: Sequence[ModelId]) -> int:
    return min(10, math.ceil(_TILES_PER_PAGE / (scores.settings.k * len(models))))


def query_score_name(scores: ImageScores) -> str:
    """For one query, mean average precision is its average precision."""
    return "AP" if scores.retrieval_metric is scores.metric("map") else scores.retrieval_metric.title


def grade_lines(grade: int | None, best: int = 0) -> list[Line]:
    """A grade below the query's best is in view, since it explains a row of ticks that scores under 100%."""
    if not grade or grade < 0:
        return []
    return [Line(f"grade {grade} of {best}") if grade < best else Line(f"grade {grade}", style="detail")]


def measure_line(name: str, value: float) -> Line:
    identical = name == "distance" and abs(value) < _IDENTICAL
    return Line("identical") if identical else Line(f"{name} {value:.3g}", style="detail")


def _grid(scene: Scene[ImageScores], query: int, models: Sequence[ModelId]) -> Grid:
    scores, catalogue = scene.scores, scene.scores.benchmark.catalogue
    grades, own = scores.benchmark.relevance.grades(query) or {}, catalogue.queries.get(query)
    ranks = {
        page: {model: scores.rank_of(model, scene.partition, query, page) for model in models}
        for page in sorted(grades, key=grades.__getitem__, reverse=True)
        if grades[page] > 0
    }
    relevant = sorted(ranks, key=lambda page: min(filter(None, ranks[page].values()), default=math.inf))
    return Grid(
        scores.item_name(query),
        image_tile(scene, query) if own is None or own.path else None,
        [_row(scene, query, model) for model in models],
        own.text if own else "",
        own.document if own else "",
        [_relevant_page(scene, page, ranks[page]) for page in relevant[:_MOST_RELEVANT]],
        len(relevant),
    )


def _relevant_page(scene: Scene[ImageScores], page: int, ranks: dict[ModelId, int | None]) -> Tile:
    lines = [
        Line(
            f"{scene.scores.label(model)}: {f'rank {rank:,}' if rank else 'missed'}",
            rank is not None and rank <= scene.scores.settings.k,
            style="detail",
        )
        for model, rank in ranks.items()
    ]
    missed = lines and not any(line.right for line in lines)
    return image_tile(scene, page, [Line("missed", False), *lines] if missed else lines)


def _row(scene: Scene[ImageScores], query: int, model: ModelId) -> RankRow:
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
    ranks = np.flatnonzero(retrieval.places[row] != NOTHING).tolist()
    tiles = [_result(scene, retrieval, row, rank) for rank in ranks]
    return RankRow(name, colour, f"{retrieval.found(row)} · {query_score_name(scores)} {score}", tiles)


def _result(scene: Scene[ImageScores], retrieval: Retrieval, row: int, rank: int) -> Tile:
    catalogue, rankings = scene.scores.benchmark.catalogue, retrieval.rankings
    image, grades = int(retrieval.results[row, rank]), retrieval.relevance.grades(int(retrieval.queries[row]))
    lines = grade_lines(grades.get(image), max(grades.values())) if grades else []
    if rankings.measures is not None and np.isfinite(value := rankings.measures[retrieval.places[row, rank]]):
        lines.append(measure_line(rankings.measure, value))
    if image < len(catalogue):
        tile = image_tile(scene, image, lines)
    else:
        tile = Tile(rankings.unknown_ids[image - len(catalogue)], NO_SUCH_PAGE, lines)
    return tile._replace(right=retrieval.is_right(row, rank), badge=str(rank + 1))
