"""What the corrections did to each model, and the log itself."""

from collections.abc import Callable, Sequence

from pagelens.scoring.corrections.effects import Effect, effects
from pagelens.scoring.corrections.log import Correction
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.metric import AnyMetric
from pagelens.scoring.notes import counted
from pagelens.scoring.splitting.records import Segment, page_list
from pagelens.scoring.wording import numbers
from pagelens.views.elements.tables import Cell, Column, Table, model_cell, score_cell, text_column

_SEGMENTS_SHOWN = 6


def effect_phrase(scores: AnyScores, effect: Effect) -> str:
    """As in "3 corrections: +1.2 points"."""
    count = counted(len(scores.reviewed.corrected), "correction")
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
        Column("Change", plain=counted(len(scores.reviewed.corrected), "correction")),
    ]
    return Table("Effect of the corrections", columns, effects(scores) if found is None else found, row)


def log_table(scores: AnyScores, links: Callable[[str], str] = lambda item: "") -> Table:
    """Every line of the log, newest first. `links` gives the link for an item's name."""
    log = scores.reviewed.corrections

    def row(entry: Correction) -> list[Cell]:
        holds = entry.is_note or entry is log.standing(entry.item) or entry is log.truth_of(entry.item)
        outdated = not holds and entry is not log.of(entry.item)[-1]
        return [
            Cell(entry.item, link=links(entry.item)),
            Cell(described(entry), style="faint" if outdated else ""),
            Cell(_state(entry, outdated=outdated, unfit=entry in scores.reviewed.unfit)),
            Cell(entry.by),
            Cell(entry.at, entry.at.replace("T", " ").replace("Z", " UTC")),
            Cell(entry.note),
        ]

    columns = [*map(text_column, ("Item", "Change", "State", "By", "When", "Note"))]
    return Table("Corrections", columns, log.entries[::-1], row, "prose")


def described(entry: Correction) -> str:
    """What one line of the log says, without its note."""
    if entry.edited_draft is not None:
        change = "Made a draft again" if entry.reverted else "Edited the draft"
        return f"{change}. {_segments(entry.edited_draft)}"
    truth = _segments(entry.segments) if entry.segments is not None else entry.label
    if entry.excluded:
        said = "Excluded"
    elif truth is not None:
        said = f"{'Confirmed as' if entry.confirmed else 'Set to'} {truth}"
    else:
        said = "Confirmed as right" if entry.confirmed else "Note"
    if entry.reverted:
        return f"Reverted to the earlier decision. {said}" if entry.decides else "Reverted to the original"
    return f"{said} (draft from {entry.draft_source})" if entry.draft_source else said


def _state(entry: Correction, *, outdated: bool, unfit: bool) -> str:
    if entry.is_note:
        return ""
    if unfit:
        return "Does not fit"
    if outdated:
        return "Replaced"
    return "In force" if entry.edited_draft is None else "Not scored"


def _segments(segments: Sequence[Segment]) -> str:
    shown = [f"{page_list(s.pages)} {s.type or ''}".strip() for s in segments[:_SEGMENTS_SHOWN]]
    rest = "; …" if len(segments) > _SEGMENTS_SHOWN else ""
    return f"{counted(len(segments), 'segment')}: {'; '.join(shown)}{rest}"


def _change(metric: AnyMetric, change: float) -> str:
    if not change:
        return "no change"
    return f"{numbers.signed(metric, change)} {'pages' if metric.unit == 'pages' else 'points'}"
