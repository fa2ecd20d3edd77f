"""The tables of one document, and the scores by type."""

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.segments import Segment, page_list, pages_named
from pagelens.scoring.splitting.alignment import type_codes
from pagelens.scoring.splitting.findings.cases import surplus_segments
from pagelens.scoring.splitting.findings.errors import Outcome, outcomes
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements.colours import type_colour
from pagelens.views.elements.tables import (
    Cell,
    Table,
    group_table,
    metric_column,
    model_cell,
    model_column,
    score_cell,
    text_column,
    with_correction_links,
)
from pagelens.views.scene import Scene

_TAGGED = {Outcome.MERGED: " (missed boundary)", Outcome.CUT_IN_PIECES: " (extra boundary)"}
"""The cause, in the words of the strip's tag."""


def type_cell(scores: SplitScores, name: str | None) -> Cell:
    return Cell(name, colour=type_colour(type_codes(scores.benchmark)[name]) if name else "")


def described(segment: Segment) -> str:
    return ", ".join(filter(None, [segment.type, pages_named(segment.pages)]))


def document_scores(scores: SplitScores, position: int, metrics: list[AnyMetric]) -> Table:
    def row(model: ModelId) -> list[Cell]:
        tallies = [scores.tally_of_all(model, metric) for metric in metrics]
        values = [None if tally is None else tally.scores_of(np.array([position]))[0] for tally in tallies]
        remark = "" if scores.answered(model)[position] else "no result: scored as empty"
        return [model_cell(scores, model, remark), *map(score_cell, metrics, values)]

    columns = [text_column("Model"), *map(metric_column, metrics)]
    return Table("Scores on this document", columns, scores.standings(), row)


def segment_table(scene: Scene[SplitScores], position: int) -> Table:
    """A row for each true segment, and one for each predicted segment that stands for none."""
    scores, models = scene.scores, scene.scores.standings()
    document = scores.benchmark.documents[position]
    entries: list[tuple[Segment, int, ModelId | None]] = [
        (s, index, None) for index, s in enumerate(document.truth)
    ]
    for model in models:
        layout, surplus = scores.matches(model).alignment.predicted, surplus_segments(scores.matches(model))
        own = layout.segments_of(position)
        entries += [(layout.segments[i], i, model) for i in range(own.start, own.stop) if surplus[i]]

    def answer(model: ModelId, index: int) -> Cell:
        alignment, found = scores.matches(model).alignment, outcomes(scores.matches(model))
        index += alignment.truth.segments_of(position).start
        partner = found.true_partner[index]
        return _verdict(
            Outcome(found.true[index]), alignment.predicted.segments[partner] if partner >= 0 else None
        )

    def row(entry: tuple[Segment, int, ModelId | None]) -> list[Cell]:
        segment, index, owner = entry
        pages = Cell(
            page_list(segment.pages), link=scene.link("document", doc=document.name, page=segment.pages[0])
        )
        if owner is None:
            return [pages, type_cell(scores, segment.type), *(answer(model, index) for model in models)]
        verdict = _verdict(Outcome(outcomes(scores.matches(owner)).predicted[index]), segment)
        return [
            pages,
            Cell(None, "(predicted only)"),
            *(verdict if m == owner else Cell(None, "") for m in models),
        ]

    columns = [text_column("Pages"), text_column("True type")]
    columns += [model_column(scores, model, numeric=False) for model in models]
    table = Table("Segments", columns, sorted(entries, key=lambda entry: entry[0].pages[0]), row)
    return with_correction_links(
        table, lambda entry: scene.review_link(doc=document.name, page=entry[0].pages[0])
    )


def type_table(scene: Scene[SplitScores], model: ModelId) -> Table:
    scores = scene.scores
    return group_table("type", "segments", scores.type_scores(model), lambda name: type_cell(scores, name))


def _verdict(outcome: Outcome, segment: Segment | None) -> Cell:
    detail = described(segment) if segment else ""
    right = outcome is Outcome.MATCHED
    text = f"{'✓' if right else '✗'} {outcome}{_TAGGED.get(outcome, '')}"
    return Cell(
        f"{outcome}: {detail}" if detail else str(outcome),
        text,
        detail=detail,
        style="right" if right else "wrong",
    )
