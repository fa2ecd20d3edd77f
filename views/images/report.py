"""The report's sections on the worst queries and the misclassified images."""

from collections.abc import Iterator

from markupsafe import Markup

from pagelens.scoring.images.findings.cases import ordered_queries
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.markup import section
from pagelens.views.images.classes import images_of
from pagelens.views.images.rank_grid import queries_per_page, rank_grids, retrieval_summary
from pagelens.views.images.tiles import gallery
from pagelens.views.scene import Scene

_WORST, _MODELS_DRAWN, _IMAGES = 5, 8, 16


def worst_images(scene: Scene[ImageScores]) -> Iterator[Markup]:
    scores = scene.scores
    if searchers := scores.ranked(scores.retrieval_metric)[:_MODELS_DRAWN]:
        queries = ordered_queries(scores, searchers[0], scene.partition, "worst")[
            : min(_WORST, queries_per_page(scores, searchers))
        ]
        yield section(f"The worst queries of {scores.label(searchers[0])}", retrieval_summary(scene))
        yield rank_grids(scene, queries.tolist(), searchers)
    for model in scores.ranked(scores.metric("accuracy"))[:1]:
        images, description = images_of(scene, model, "", "")
        yield section(f"The mistakes of {scores.label(model)}", description)
        yield gallery(scene, images[:_IMAGES].tolist(), [model])
