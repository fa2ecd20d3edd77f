"""The report's section on the worst documents, and its list of them all."""

from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.scores import WHOLE
from pagelens.scoring.splitting.findings.error_pages import error_pages
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.wording.numbers import shown
from pagelens.views.elements.markup import paragraph, render, section
from pagelens.views.report.listings import Listing, worst_first
from pagelens.views.scene import NoPictures, Scene
from pagelens.views.splitting.strip import LONGEST_EMBEDDED_STRIP, excerpt, strip, strip_data

_WORST, _MODELS_DRAWN = 3, 8


def worst_documents(scene: Scene[SplitScores]) -> Iterator[Markup]:
    scores, models = scene.scores, scene.scores.standings()[:_MODELS_DRAWN]
    metric = scores.ranking_metric
    best = f" The best {_MODELS_DRAWN} models are drawn." if len(scores.models) > _MODELS_DRAWN else ""
    yield section("The hardest documents", f"By the models' mean on “{metric.plain or metric.title}”.{best}")
    positions, values = worst_first(scores, metric, models, WHOLE)
    # Paper cannot scroll, so it gets the first mistake. Those are drawn first, while pictures have room.
    printed = {
        position: excerpt(scene, position, models, next(iter(error_pages(scores, models, position)), 1))
        for position in positions[:_WORST]
    }
    for (position, first_mistake), row in zip(printed.items(), values.tolist(), strict=False):
        figures = [
            f"{scores.label(model)} {shown(metric, value)}"
            for model, value in zip(models, row, strict=True)
            if not np.isnan(value)
        ]
        yield Markup("<h3>{} <small>{}</small></h3>").format(scores.item_name(position), " · ".join(figures))
        if scores.benchmark.documents[position].page_count > LONGEST_EMBEDDED_STRIP:
            yield first_mistake + paragraph("It is too long to be drawn whole.", "quiet")
        else:
            yield strip(scene, position, models)
            yield Markup('<div class="pl-on-paper">{}</div>').format(first_mistake)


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
