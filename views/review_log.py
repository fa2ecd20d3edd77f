"""How the app leads to the log of corrections, and lets a reviewer take one back."""

from dataclasses import replace

from markupsafe import Markup

from pagelens.scoring.analysis.correction_effects import effects
from pagelens.scoring.analysis.correction_history import Step
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.corrections import Corrections
from pagelens.views.corrections import effect_phrase
from pagelens.views.elements.markup import link
from pagelens.views.elements.tables import Cell, Column, Table
from pagelens.views.scene import Scene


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
