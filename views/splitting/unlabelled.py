"""The documents without truth, each at the first page on which the models differ."""

from collections.abc import Sequence

from markupsafe import Markup

from pagelens.scoring.core.notes import counted
from pagelens.scoring.core.segments import pages_named
from pagelens.scoring.splitting.findings.agreement import agreement, disputed_pages
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.agreement import Unlabelled
from pagelens.views.elements.markup import render
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import excerpt

_MEASURE = "The F1 of one model's boundaries against the other's, on the documents that both answered."


def unlabelled(scene: Scene[SplitScores]) -> Unlabelled:
    found = agreement(scene.scores)

    def draw(positions: Sequence[int]) -> Markup:
        return Markup().join(_at_first_dispute(scene, position) for position in positions)

    return Unlabelled(found, _MEASURE, draw, 3, scene.link("review"))


def review_offer(scene: Scene[SplitScores], position: int) -> Markup:
    return render(
        "verdict",
        lead="This document has no truth yet, so it counts in no score.",
        more=[],
        links=[("Review it", scene.link("review", doc=scene.scores.item_name(position)))],
    )


def _at_first_dispute(scene: Scene[SplitScores], position: int) -> Markup:
    scores = scene.scores
    document, pages = scores.benchmark.documents[position], disputed_pages(scores, position)
    caption = f"{counted(document.page_count, 'page')}."
    if pages:
        caption += f" The models differ at {pages_named(pages)}."
    link = scene.link("review", doc=document.name)
    action = Markup(' <a href="{}">Review this document →</a>').format(link) if link else ""
    return excerpt(scene, position, scores.models, next(iter(pages), 1), Markup.escape(caption) + action)
