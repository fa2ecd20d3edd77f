"""The report's section on the worst documents, and its list of them all."""

from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import WHOLE
from pagelens.scoring.splitting.findings.error_pages import error_pages
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements.markup import paragraph, render, section, subheading
from pagelens.views.report.listings import Listing, worst_first
from pagelens.views.scene import NoPictures, Scene
from pagelens.views.splitting.strip import (
    EXCERPT_PAGES,
    LONGEST_EMBEDDED_STRIP,
    excerpt,
    legend,
    strip,
    strip_data,
)
from pagelens.views.splitting.tables import document_scores

_WORST, _MODELS_DRAWN = 5, 8


def worst_documents(scene: Scene[SplitScores]) -> Iterator[Markup]:
    scores, models = scene.scores, scene.scores.standings()[:_MODELS_DRAWN]
    best = f" The best {_MODELS_DRAWN} models are drawn." if len(scores.models) > _MODELS_DRAWN else ""
    yield section(
        "The worst documents", f"By the models' mean score on “{scores.ranking_metric.title}”.{best}"
    )
    positions = scores.worst_items()[:_WORST]
    # Paper cannot scroll, so it gets the first mistakes. They are drawn first, while pictures have room.
    printed = {position: _first_mistakes(scene, position, models) for position in positions}
    for position in positions:
        yield subheading(scores.item_name(position))
        yield document_scores(scores, position, scores.main_metrics()).html()
        if scores.benchmark.documents[position].page_count > LONGEST_EMBEDDED_STRIP:
            yield paragraph("It is too long to be drawn whole.", "quiet") + printed[position]
        else:
            yield strip(scene, position, models) + Markup('<div class="pl-on-paper">{}</div>').format(
                printed[position]
            )


def _first_mistakes(scene: Scene[SplitScores], position: int, models: list[ModelId]) -> Markup:
    pages: list[int] = []
    for page in error_pages(scene.scores, models, position):
        if len(pages) < 2 and (not pages or page >= pages[-1] + EXCERPT_PAGES):
            pages.append(page)
    return Markup().join([*(excerpt(scene, position, models, page) for page in pages or [1]), legend()])


def every_document(scores: SplitScores) -> Listing:
    """The scored documents, and then the unlabelled ones."""
    documents, models, bare = scores.benchmark.documents, scores.standings(), Scene(scores, NoPictures())
    scored, values = worst_first(scores, scores.ranking_metric, models, WHOLE)
    scored_or_all = scored if scores.ranked() else scores.documents.tolist()
    items = [*scored_or_all, *(position for position, found in enumerate(documents) if not found.truth)]

    def pages(position: int) -> range:
        return range(1, documents[position].page_count + 1)

    def detail(position: int) -> object:
        if not documents[position].truth:
            return {"strip": strip(bare, position, models)}
        data = strip_data(bare, position, models, pages(position))
        stops = [error_pages(scores, [model], position) for model in models]
        return {"strip": render("strip", data=data, main=False), "stops": stops}

    return Listing(
        title="Documents",
        drawn_as="document",
        noun=("document", "documents"),
        partition=WHOLE,
        metric=scores.ranking_metric,
        models=models,
        items=items,
        values=np.vstack([values, np.full((len(items) - len(scored), len(models)), np.nan)]),
        groups=lambda position: " ".join(sorted({part.type or "" for part in documents[position].truth})),
        detail=detail,
        pictured=lambda position: [position],
        picture=lambda pictures, position: pictures.of_document(position, pages(position)),
    )
