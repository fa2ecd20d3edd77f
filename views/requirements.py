"""The config's requirements: who meets them, and the pages behind a failure."""

from collections.abc import Callable, Sequence
from statistics import median_high, median_low
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from pagelens.scoring.analysis.group_figures import GroupFigure
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.requirements import Checked, Requirement, configured, outcome
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted
from pagelens.scoring.images.scores import ImageScores, is_classification
from pagelens.scoring.splitting.findings.cases import confused_pages, unmatched_cases
from pagelens.scoring.splitting.findings.error_pages import error_pages
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.wording import numbers, requirements
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.elements.markup import paragraph, section
from pagelens.views.elements.tables import Cell, Table, model_column, text_column
from pagelens.views.images.rank_grid import queries_per_page, rank_grids
from pagelens.views.images.tiles import gallery
from pagelens.views.scene import Scene
from pagelens.views.splitting.errors import case_excerpts, stretch_excerpts
from pagelens.views.splitting.strip import excerpt

_EXCERPTS, _IMAGES = 5, 24
_ROWS_IN_VIEW = 4


def panel(scene: Scene[AnyScores]) -> Markup:
    """It is empty where the config has no requirements."""
    scores = scene.scores
    usable, problems = configured(scores)
    parts = [paragraph(problem.message, "warning") for problem in problems]
    if usable and scores.ranked():
        rows = table(scene, scores.standings())
        parts += [paragraph(requirements.summary(scores)), rows.html(slice(_ROWS_IN_VIEW))]
        if (more := len(usable) - _ROWS_IN_VIEW) > 0:
            folded = Markup("<details><summary>{}</summary>{}</details>")
            parts.append(
                folded.format(counted(more, "more requirement"), rows.html(slice(_ROWS_IN_VIEW, None)))
            )
    return Markup().join(parts)


def in_full(scene: Scene[AnyScores]) -> Markup:
    """The whole table, for a report."""
    scores = scene.scores
    if not configured(scores)[0]:
        return Markup()
    return section("Requirements") + table(scene, scores.standings()).html()


def table(scene: Scene[AnyScores], models: Sequence[ModelId]) -> Table:
    """A row for each requirement, first those that the better models fail. A failure leads to its pages."""
    scores = scene.scores

    def cell(found: Checked) -> Cell:
        return Cell(
            found.value,
            requirements.marked(found),
            link=failure_link(scene, found),
            detail=requirements.basis(scores, found),
            style="wrong" if found.failed else "",
        )

    def row(wanted: Requirement) -> list[Cell]:
        head = Cell(wanted.check, requirements.stated(wanted), hint=wanted.check)
        return [head, *(cell(outcome(scores, model, wanted)) for model in models)]

    columns = [text_column("Requirement"), *(model_column(scores, model) for model in models)]
    ordered = sorted(
        configured(scores)[0], key=lambda wanted: [not outcome(scores, m, wanted).failed for m in models]
    )
    return Table("Requirements", columns, ordered, row)


def failure_link(scene: Scene[AnyScores], found: Checked) -> str:
    """Empty unless a figure fails. With several partitions, it opens the middle one on the failing side."""
    if not found.failed or found.value is None:
        return ""
    scores, wanted, partition = scene.scores, found.requirement, None
    if len(scores.partitions) > 1:
        values = {name: outcome(scores, found.model, wanted, name).value for name in scores.partitions}
        by_value = {value: name for name, value in values.items() if value is not None}
        middle = median_low if wanted.at_least else median_high
        partition = by_value[middle([value for value in values.values() if value is not None])]
    return scene.link(
        "errors", part="requirements", model=str(found.model), check=wanted.check, partition=partition
    )


class Evidence(NamedTuple):
    """What keeps a model's figure from being better, and how to draw some of it."""

    about: str
    items: Sequence[Any]
    per_page: int
    draw: Callable[[Sequence[Any]], Markup]


def evidence(scene: Scene[AnyScores], found: Checked) -> Evidence:
    scores, figure = scene.scores, found.requirement.figure
    if not isinstance(figure, GroupFigure):
        return _of_metric(scene, found, figure)
    if isinstance(scores, SplitScores):
        return _of_type(scene.of(scores), found, figure)
    return _of_class(scene.of(scores), found, figure)


def _of_type(scene: Scene[SplitScores], found: Checked, figure: GroupFigure) -> Evidence:
    scores, model, name = scene.scores, found.model, found.requirement.group
    if figure.member == "page":
        sides = (name, "") if figure.measure == "recall" else ("", name)
        runs = confused_pages(scores, model, *sides)
        count = counted(sum(len(run.pages) for run in runs), "page")
        return Evidence(
            f"It gets {count} wrong.", runs, _EXCERPTS, lambda shown: stretch_excerpts(scene, shown, model)
        )
    cases = [
        case
        for case in unmatched_cases(scores, model, name)
        if figure.measure in ("f1", "recall" if case.is_true else "precision")
    ]
    about = f"That leaves {counted(len(cases), 'segment')} without a match."
    return Evidence(about, cases, _EXCERPTS, lambda shown: case_excerpts(scene, shown, [model]))


def _of_class(scene: Scene[ImageScores], found: Checked, figure: GroupFigure) -> Evidence:
    answers = scene.scores.classification(found.model, scene.partition)
    code = answers.classes.index(found.requirement.group)
    true, predicted = answers.true == code, answers.predicted == code
    involved = {"recall": true, "precision": predicted, "f1": true | predicted}[figure.measure]
    images = answers.images[involved & ~answers.right].tolist()
    about = f"It gets {counted(len(images), 'image')} wrong{_here(scene, found)}."
    return Evidence(about, images, _IMAGES, lambda shown: gallery(scene, shown, [found.model]))


def _of_metric(scene: Scene[AnyScores], found: Checked, metric: AnyMetric) -> Evidence:
    """The items that miss the limit on their own, or that are unanswered, the worst first."""
    scores, wanted, models = scene.scores, found.requirement, [found.model]
    values: dict[int, float] = {}
    if tally := scores.tally(found.model, metric, scene.partition):
        missing = ~tally.answered | np.array([not wanted.is_met_by(value) for value in tally.per_item])
        values = dict(zip(tally.items[missing].tolist(), tally.per_item[missing].tolist(), strict=True))
    items = sorted(values, key=values.__getitem__, reverse=not wanted.at_least)
    about = f"It falls short on {counted(len(items), *scores.item_noun(metric))}{_here(scene, found)}."
    if isinstance(scores, ImageScores):
        images = scene.of(scores)
        if is_classification(metric):
            return Evidence(about, items, _IMAGES, lambda shown: gallery(images, shown, models))
        size = queries_per_page(scores, models)
        return Evidence(about, items, size, lambda shown: rank_grids(images, shown, models))
    splits = scene.of(scores)

    def draw(document: int) -> Markup:
        page = next(iter(error_pages(splits.scores, models, document)), 1)
        return excerpt(
            splits, document, models, page, f"{metric.title}: {numbers.shown(metric, values[document])}."
        )

    return Evidence(about, items, _EXCERPTS, lambda shown: Markup().join(map(draw, shown)))


def _here(scene: Scene[AnyScores], found: Checked) -> str:
    """The partition that is shown, with its own figure."""
    if not (where := in_partition(scene.scores, scene.partition)):
        return ""
    value = outcome(scene.scores, found.model, found.requirement, scene.partition).value
    return where if value is None else f"{where}, where it has {requirements.shown(found.requirement, value)}"
