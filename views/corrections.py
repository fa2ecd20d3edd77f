"""The log of corrections, the way to take one back, and what they did to each model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

from markupsafe import Markup

from pagelens.scoring.analysis.correction_history import Effect, Step, changes, effects, history
from pagelens.scoring.analysis.kinds import AnyBenchmark, AnyScores
from pagelens.scoring.base.benchmark import Truth
from pagelens.scoring.base.corrections import AGREEMENT, BLANK, Corrections
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted
from pagelens.scoring.core.segments import pages_named
from pagelens.scoring.wording import numbers
from pagelens.views.elements.markup import link
from pagelens.views.elements.tables import Cell, Column, Table, model_cell, score_cell, text_column
from pagelens.views.scene import Scene

_CHANGES_SHOWN = 12
_DRAFTS = {"": "the draft", AGREEMENT: "the models' joint draft", BLANK: "a blank draft"}


def effect_phrase(scores: AnyScores, effect: Effect) -> str:
    """As in "3 corrections: +1.2 points"."""
    count = counted(scores.correction_count, "correction")
    return count if effect.change is None else f"{count}: {_change(scores.ranking_metric, effect.change)}"


def effect_table(scores: AnyScores, found: Sequence[Effect] | None = None) -> Table:
    """Each model's score on the ranking metric, before and after the corrections."""
    metric = scores.ranking_metric

    def row(effect: Effect) -> list[Cell]:
        change = Cell(None) if effect.change is None else Cell(effect.change, _change(metric, effect.change))
        both = (score_cell(metric, value) for value in (effect.original, effect.corrected))
        return [model_cell(scores, effect.model), *both, change]

    columns = [
        text_column("Model"),
        Column("Original truth", hint="Scored against the truth files alone.", plain=metric.title),
        Column("Corrected truth", hint="Scored with the corrections.", plain=metric.title),
        Column("Change", plain=counted(scores.correction_count, "correction")),
    ]
    return Table("Effect of the corrections", columns, effects(scores) if found is None else found, row)


def log_table(scores: AnyScores, links: Callable[[str], str] = lambda item: "") -> Table:
    """A row for each step of the log, newest first. `links` gives the link for an item's name."""

    def row(step: Step) -> list[Cell]:
        last, lines = step.last, [*step.lines, *step.notes]
        state = "Does not fit" if scores.reviewed.unfit.intersection(step.lines) else _state(step)
        return [
            Cell(last.item, link=links(last.item)),
            Cell(described(step), style="faint" if state in ("Reverted", "Changed again") else ""),
            Cell(state),
            Cell(", ".join(dict.fromkeys(line.by for line in lines if line.by))),
            Cell(last.at, last.at.replace("T", " ").replace("Z", " UTC")),
            Cell("; ".join(line.note for line in lines if line.note)),
        ]

    columns = [*map(text_column, ("Item", "Change", "State", "By", "When", "Note"))]
    return Table("Corrections", columns, history(cast(AnyBenchmark, scores.reviewed))[::-1], row, "prose")


def described(step: Step) -> str:
    """What a step changed, as in "page 35: Letter → Memo"."""
    last = step.last
    if last.is_note:
        return "Note"
    if step.is_revert:
        change = _difference(step.before, step.after) if step.after else "unlabelled again"
        return f"Reverted: {change}" if change and step.before else "Reverted"
    if last.excluded:
        return "Excluded"
    draft = _DRAFTS.get(last.draft_source, f"the draft from {last.draft_source}")
    if step.is_draft or (step.draft and not step.before):
        done = "Edited" if step.is_draft else "Confirmed" if isinstance(step.after, tuple) else "Accepted"
        if not step.draft:  # older logs name the draft only once it is confirmed
            return f"{done} {draft}"
        if change := _difference(step.draft, step.after):
            return f"{'Edited' if step.is_draft else 'Corrected'} {draft}: {change}"
        return f"{done} {draft}, with no change"
    change = _difference(step.before, step.after)
    if last.confirmed:
        return f"{change}. Confirmed" if change else "Confirmed as right"
    return change or "Same as before"


def _difference(before: Truth, after: Truth) -> str:
    if isinstance(before, str) or isinstance(after, str):
        names = [truth if isinstance(truth, str) else "segments" for truth in (before, after)]
        return "" if before == after else " → ".join(name or "no label" for name in names)
    found = [f"{pages_named(change.pages)}: {change.what}" for change in changes(before, after)]
    rest = [f"and {counted(len(found) - _CHANGES_SHOWN, 'more change')}"] * (len(found) > _CHANGES_SHOWN)
    return "; ".join([*found[:_CHANGES_SHOWN], *rest])


def _state(step: Step) -> str:
    if step.last.is_note or step.is_revert:
        return ""
    if step.is_draft:
        return "Not scored"
    if not step.decisions:
        return "Reverted"
    return "Changed again" if step.is_replaced else "In force"


def _change(metric: AnyMetric, change: float) -> str:
    if not change:
        return "no change"
    return numbers.signed_with_unit(metric, change)


def with_reverts(table: Table, log: Corrections) -> Table:
    """The log's table, with a button beside each item's latest correction."""

    def button(step: Step) -> Cell:
        if not step.is_latest:
            return Cell(None, "")
        return Cell(None, "Revert", event={"item": step.last.item, "revision": log.revision(step.last.item)})

    columns = [*table.columns, Column("Undo", numeric=False, only="screen")]
    # The plain style wraps long cells, which keeps the buttons on a narrow screen.
    return replace(table, columns=columns, row=lambda step: [*table.row(step), button(step)], style="plain")


def effect_line(scene: Scene[AnyScores]) -> Markup:
    """What the corrections did to the first model. It is empty where no score can have moved."""
    scores = scene.scores
    if not (scores.correction_count and scores.applicable()):
        return Markup()
    first = effects(scores)[0]
    if first.change is None:
        return Markup()
    sentence = f"{effect_phrase(scores, first)} for {scores.label(first.model)}."
    if scores.settings.original_truth:
        sentence += " The scores on this page leave that out."
    more = link("See the effect on each model →", scene.link("review", part="effect"))
    return Markup("<p>{} {}</p>").format(sentence, more)
