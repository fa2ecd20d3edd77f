"""The report's lists of every test image and every query.

A tile for every result of every model would be too much to send. So each image's tile is drawn once, and
each mark, such as "rank 3, relevant", once on an empty tile. The browser puts the two together.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.elements.markup import render_macro
from pagelens.views.images.rank_grid import NO_SUCH_PAGE, grade_lines, query_score_name
from pagelens.views.images.tiles import Line, Tile, image_tile, prediction_line
from pagelens.views.report.listings import Listing, worst_first
from pagelens.views.scene import NoPictures, Pictures, Scene, Thumbnail

_EMPTY = Tile("", Thumbnail(), ())


def every_image(scores: ImageScores, first_partition: str) -> Iterator[Listing]:
    @cache  # the partitions share their images
    def tile(image: int) -> Markup:
        return render_macro("tile", image_tile(Scene(scores, NoPictures()), image))

    for partition in dict.fromkeys([first_partition, *scores.partitions]):
        scene = Scene(scores, NoPictures(), partition)
        yield from (
            listing for listing in (_test_images(scene, tile), _queries(scene, tile)) if listing.items
        )


def _test_images(scene: Scene[ImageScores], tile: Callable[[int], Markup]) -> Listing:
    scores, metric = scene.scores, scene.scores.metric("accuracy")
    models = [model for model in scores.ranked(metric) if scores.tally(model, metric, scene.partition)]
    items, values = worst_first(scores, metric, models, scene.partition)
    marks: dict[Line, int] = {}

    def mark(image: int, model: ModelId) -> int:
        return marks.setdefault(prediction_line(scene, model, image, named=True), len(marks))

    details = {image: [mark(image, model) for model in models] for image in items}
    return Listing(
        title=f"Test images{in_partition(scores, scene.partition)}",
        drawn_as="image",
        noun=scores.item_noun(metric),
        partition=scene.partition,
        metric=metric,
        models=models,
        items=items,
        values=values,
        groups=lambda image: scores.benchmark.catalogue.class_name(image) or "",
        detail=details.__getitem__,
        pictured=lambda image: [image],
        picture=_picture,
        shared={
            "tiles": {image: tile(image) for image in items},
            "marks": [render_macro("tile", _EMPTY._replace(lines=[line])) for line in marks],
        },
    )


def _queries(scene: Scene[ImageScores], tile: Callable[[int], Markup]) -> Listing:
    scores, metric, catalogue = scene.scores, scene.scores.retrieval_metric, scene.scores.benchmark.catalogue
    models = [model for model in scores.ranked(metric) if scores.tally(model, metric, scene.partition)]
    items, values = worst_first(scores, metric, models, scene.partition)
    retrievals = [scores.retrieval(model, scene.partition) for model in models]
    unknown: dict[str, Markup] = {}
    marks: dict[tuple[int, bool | None, int | None], int] = {}

    def results(query: int, column: int) -> Iterator[tuple[int | str, bool, int]]:
        """The image, relevance and mark of each. A result that no label names gets its own key."""
        retrieval = retrievals[column]
        row = int(np.searchsorted(retrieval.queries, query))
        if query not in retrieval.queries[row : row + 1]:
            return
        found = zip(retrieval.results[row].tolist(), retrieval.relevant[row].tolist(), strict=True)
        grades = scores.benchmark.relevance.grades(query) or {}
        for rank, (image, relevant) in enumerate(found):
            mark = marks.setdefault((rank + 1, retrieval.is_right(row, rank), grades.get(image)), len(marks))
            if image >= len(catalogue):
                key, name = f"{column}/{image}", retrieval.rankings.unknown_ids[image - len(catalogue)]
                unknown[key] = render_macro("tile", Tile(name, NO_SUCH_PAGE, ()))
                yield key, relevant, mark
            elif image != NOTHING:
                yield image, relevant, mark

    details = {query: [list(results(query, column)) for column in range(len(models))] for query in items}

    def pictured(query: int) -> list[int]:
        return [query, *(image for row in details[query] for image, *_ in row if isinstance(image, int))]

    tiles = {str(image): tile(image) for query in items for image in pictured(query)}
    return Listing(
        title=f"Queries{in_partition(scores, scene.partition)}",
        drawn_as="query",
        noun=scores.item_noun(metric),
        partition=scene.partition,
        metric=metric,
        models=models,
        items=items,
        values=values,
        groups=lambda query: catalogue.class_name(query) or "",
        detail=details.__getitem__,
        pictured=pictured,
        picture=_picture,
        shared={
            "tiles": tiles | unknown,
            "marks": [_result_mark(*mark) for mark in marks],
            "score": query_score_name(scores),
            "inWords": catalogue.query_kind.in_words,
        },
    )


def _result_mark(rank: int, right: bool | None, grade: int | None) -> Markup:
    return render_macro("tile", _EMPTY._replace(lines=grade_lines(grade), right=right, badge=str(rank)))


def _picture(pictures: Pictures, image: int) -> tuple[str, str]:
    found = pictures.of_image(image)
    return found.small, found.why
