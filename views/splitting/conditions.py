"""The drops from `clean`: as a sentence, a table, a slide, and the same pages in both conditions."""

from collections.abc import Sequence

from markupsafe import Markup

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.notes import counted, quoted
from pagelens.scoring.splitting.findings.conditions import CLEAN, PACKET, Drop, Pair, drops, same_pages
from pagelens.scoring.splitting.findings.error_pages import error_pages
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.wording import numbers
from pagelens.views.briefing.examples import drawn_name
from pagelens.views.briefing.slides import TITLES, Bar, Bars, Slide
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import subheading
from pagelens.views.elements.tables import Cell, Column, Table, model_cell, text_column
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import excerpt

_MOST_BARS = 8


def drops_of(scores: Scores) -> list[Drop]:
    """Only a splitting benchmark has conditions."""
    return drops(scores) if isinstance(scores, SplitScores) else []


def largest_drop(scores: Scores, model: ModelId) -> Drop | None:
    return next((drop for drop in drops_of(scores) if drop.model == model), None)


def sentence(scores: Scores, drop: Drop) -> str:
    clean, changed = (numbers.shown(scores.ranking_metric, value) for value in (drop.clean, drop.changed))
    name, packets = scores.label(drop.model), counted(len(drop.pairs), "packet")
    said = f"On {packets}, {name} goes from {clean} when clean to {changed} with {quoted(drop.condition)}."
    missing = counted(drop.unanswered, "missing answer counts", "missing answers count")
    return f"{said} {missing} as wrong." if drop.unanswered else said


def pages_link(scene: Scene[AnyScores], drop: Drop) -> str:
    return scene.link("errors", part="conditions", model=str(drop.model), condition=drop.condition)


def _change(scores: Scores, drop: Drop) -> str:
    return numbers.signed_with_unit(scores.ranking_metric, drop.changed - drop.clean if drop.size else 0.0)


def _scale(scores: Scores) -> float:
    """The drop that fills a bar or a cell."""
    return max(float(scores.ranking_metric.unit == "share"), *(drop.size for drop in drops_of(scores))) or 1.0


def drop_table(scene: Scene[AnyScores]) -> Table:
    scores = scene.scores
    found = {(drop.model, drop.condition): drop for drop in drops_of(scores)}
    sizes = {condition: len(drop.pairs) for (_, condition), drop in found.items()}

    def cell(drop: Drop | None) -> Cell:
        if drop is None:
            return Cell(None, "not run", style="faint")
        return Cell(
            drop.changed - drop.clean,
            _change(scores, drop),
            pages_link(scene, drop),
            hint=sentence(scores, drop),
            shade=max(drop.size, 0.0) / _scale(scores),
        )

    def row(model: ModelId) -> list[Cell]:
        return [model_cell(scores, model), *(cell(found.get((model, name))) for name in sizes)]

    columns = [Column(name, plain=counted(size, "packet")) for name, size in sizes.items()]
    return Table("Change from clean", [text_column("Model"), *columns], scores.ranked(), row, "heat")


def conditions_slide(scores: Scores, model: ModelId) -> Slide | None:
    """Where there are too many drops for one chart, it has each model's largest."""
    if (largest := largest_drop(scores, model)) is None:
        return None
    models = list(dict.fromkeys([model, *scores.ranked()]))
    every = sorted(drops_of(scores), key=lambda drop: models.index(drop.model))
    shown, title = every, "The drop from clean, on the same packets"
    if len(every) > _MOST_BARS:
        shown = [*filter(None, (largest_drop(scores, m) for m in models))][:_MOST_BARS]
        title = "Each model's largest drop from clean, on the same packets"
    bars = [
        Bar(
            f"{drawn_name(scores, drop.model)}, {drop.condition}",
            [max(drop.size, 0.0)],
            _change(scores, drop),
            model_colour(scores, drop.model),
            drop.model == model,
        )
        for drop in shown
    ]
    end = 1.15 * _scale(scores)  # room for the figure
    notes = [sentence(scores, drop) for drop in every]
    return Slide(
        "conditions", TITLES["conditions"], sentence(scores, largest), Bars(title, bars, end), "", notes
    )


def shown_pages(scores: SplitScores, model: ModelId, pair: Pair) -> tuple[int, int] | None:
    """One page's numbers in the two documents: the first that is at an error only in the changed one."""
    same = same_pages(*(scores.benchmark.documents[position] for position in pair))
    if not same:
        return None
    before, after = (error_pages(scores, [model], position) for position in pair)
    # An error on a blank back is shown at its front.
    fronts = [max((front for front in same if front <= page), default=min(same)) for page in after]
    page = min(fronts, key=lambda front: same[front] in before, default=min(same))
    return same[page], page


def in_both_conditions(scene: Scene[SplitScores], drop: Drop, pairs: Sequence[Pair]) -> Markup:
    scores, parts = scene.scores, []
    for pair in pairs:
        pages = shown_pages(scores, drop.model, pair)
        title = scores.benchmark.attributes[PACKET][pair.clean]
        parts.append(subheading(title if pages else f"{title}: the two truths have no segment in common"))
        for position, page, name in zip(pair, pages or (1, 1), (CLEAN, drop.condition), strict=True):
            parts.append(excerpt(scene, position, [drop.model], page, name))
    return Markup().join(parts)
