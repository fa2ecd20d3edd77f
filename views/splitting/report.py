"""The report's section on the worst documents."""

from collections.abc import Iterator

from markupsafe import Markup

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.splitting.error_pages import error_pages
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements.markup import paragraph, section, subheading
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import EXCERPT_PAGES, excerpt, legend, strip
from pagelens.views.splitting.tables import document_scores

_WORST, _MODELS_DRAWN = 5, 8
_LONGEST_STRIP = 6000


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
        if scores.benchmark.documents[position].page_count > _LONGEST_STRIP:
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
