"""The report's lists of every test image and every query."""

from collections.abc import Iterable, Iterator

import numpy as np

from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.images.rank_grid import grade_words, query_score_name
from pagelens.views.images.tiles import class_line, prediction_line
from pagelens.views.report.listings import Listing, worst_first
from pagelens.views.scene import NoPictures, Pictures, Scene


def every_image(scores: ImageScores, first_partition: str) -> Iterator[Listing]:
    for partition in dict.fromkeys([first_partition, *scores.partitions]):
        scene = Scene(scores, NoPictures(), partition)
        yield from (listing for listing in (_test_images(scene), _queries(scene)) if listing.items)


def _test_images(scene: Scene[ImageScores]) -> Listing:
    scores, metric = scene.scores, scene.scores.metric("accuracy")
    models = [model for model in scores.ranked(metric) if scores.tally(model, metric, scene.partition)]
    items, values = worst_first(scores, metric, models, scene.partition)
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
        detail=lambda image: [prediction_line(scene, model, image, named=False)[:2] for model in models],
        pictured=lambda image: [image],
        picture=_picture,
        shared={"images": _captions(scene, items)},
    )


def _queries(scene: Scene[ImageScores]) -> Listing:
    scores, metric, catalogue = scene.scores, scene.scores.retrieval_metric, scene.scores.benchmark.catalogue
    models = [model for model in scores.ranked(metric) if scores.tally(model, metric, scene.partition)]
    items, values = worst_first(scores, metric, models, scene.partition)
    retrievals = [scores.retrieval(model, scene.partition) for model in models]
    judgements = scores.benchmark.judgements
    unknown: dict[str, tuple[str, str, str]] = {}

    def results(query: int, column: int) -> Iterator[tuple[int, int | str, bool, str]]:
        """The rank, image, relevance and grade of each. A result that no label names gets its own key."""
        retrieval = retrievals[column]
        row = int(np.searchsorted(retrieval.queries, query))
        if query not in retrieval.queries[row : row + 1]:
            return
        found = zip(retrieval.results[row].tolist(), retrieval.relevant[row].tolist(), strict=True)
        grades = judgements.of_query(query) if judgements else None
        for rank, (image, relevant) in enumerate(found, start=1):
            grade = "" if grades is None else grade_words(grades.get(image))
            if image >= len(catalogue):
                key = f"{column}/{image}"
                unknown[key] = (retrieval.rankings.unknown_ids[image - len(catalogue)], "", "")
                yield rank, key, relevant, grade
            elif image != NOTHING:
                yield rank, image, relevant, grade

    details = {query: [list(results(query, column)) for column in range(len(models))] for query in items}

    def pictured(query: int) -> list[int]:
        return [query, *(image for row in details[query] for _, image, *_ in row if isinstance(image, int))]

    captions = _captions(scene, {image for query in items for image in pictured(query)})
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
            "images": captions | unknown,
            "k": scores.settings.k,
            "score": query_score_name(scores),
            "inWords": bool(catalogue.query_titles),
            "unjudged": grade_words(None),
        },
    )


def _captions(scene: Scene[ImageScores], images: Iterable[int]) -> dict[str, tuple[str, str, str]]:
    """The name, class and colour of each image."""
    captions = {}
    for image in images:
        name, colour = next(((line.text, line.colour) for line in class_line(scene, image)), ("", ""))
        captions[str(image)] = (scene.scores.item_title(image), name, colour)
    return captions


def _picture(pictures: Pictures, image: int) -> tuple[str, str]:
    found = pictures.of_image(image)
    return found.small, found.why
