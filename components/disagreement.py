"""What B fixed, what B broke and what both get wrong, as pages."""

from collections.abc import Callable, Mapping, Sequence, Sized
from typing import Any

from markupsafe import Markup

from pagelens.components import blocks, pickers
from pagelens.components.state import url
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.images import cases as image_cases
from pagelens.scoring.images.scores import is_classification
from pagelens.scoring.metric import AnyMetric
from pagelens.scoring.splitting import cases as split_cases
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.comparison import Change, Comparison
from pagelens.views.images.rank_grid import queries_per_page, rank_grids
from pagelens.views.images.tiles import gallery
from pagelens.views.scene import Scene
from pagelens.views.splitting.errors import case_excerpts

_TITLES: dict[Change, str] = {"fixed": "B fixed", "broke": "B broke", "both": "Both wrong"}


def disagreement(
    scene: Scene[AnyScores], comparison: Comparison, metric: AnyMetric, groups: Sequence[str]
) -> None:
    """`groups` are the types or classes to filter by."""
    scores, models = scene.scores, [comparison.a, comparison.b]
    group, groups = url.choice("group", groups, ""), sorted(groups)
    found: Mapping[Change, Any]
    draw: Callable[[Any], Markup]
    if isinstance(scores, SplitScores):
        noun, rule, size = "Type", "A segment is right if it matches a true one.", 5
        found = {
            change: [case for case in cases if group in ("", case.segment.type)]
            for change, cases in split_cases.disagreements(scores, *models).items()
        }
        draw = lambda cases: case_excerpts(scene.of(scores), cases, models)  # noqa: E731
    else:
        noun, catalogue = "Class", scores.benchmark.catalogue
        changes = image_cases.disagreements(scores, comparison.a, comparison.b, metric, comparison.partition)
        found = {change: catalogue.of_class(images, group).tolist() for change, images in changes.items()}
        if is_classification(metric):
            rule, size = "Under each image stand its true class and both predictions.", 18
            draw = lambda images: gallery(scene.of(scores), images, models)  # noqa: E731
        else:
            rule, size = (
                "A query counts as right if its first result is relevant.",
                queries_per_page(scores, models),
            )
            draw = lambda queries: rank_grids(scene.of(scores), queries, models)  # noqa: E731

    blocks.section(
        "Disagreement", f"A is {scores.label(models[0])}, and B is {scores.label(models[1])}. {rule}"
    )
    with blocks.row():
        change = _pick_change(found)
        if groups:
            pickers.one_or_all(noun, "group", groups, width=260, label_visibility="collapsed")
    blocks.listing("disagreement", found[change], size, draw, "There is no such case.")


def _pick_change(found: Mapping[Change, Sized]) -> Change:
    titles = {change: f"{title} ({len(found[change]):,})" for change, title in _TITLES.items()}
    return url.tabs("Cases", "change", titles, next((change for change in titles if found[change]), None))
