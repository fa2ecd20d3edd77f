"""The record of a review: the log of corrections, and what they did to each model."""

from pagelens.components import blocks
from pagelens.components.state import editing
from pagelens.components.state.editing import Editor
from pagelens.components.state.events import Event
from pagelens.scoring.analysis.correction_history import taking_back
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views import corrections
from pagelens.views.kinds import views_of
from pagelens.views.review_log import with_reverts
from pagelens.views.scene import Scene

_ROWS = 25


def log(scene: Scene[AnyScores]) -> None:
    table, editor = corrections.log_table(scene.scores, views_of(scene).review_link), editing.editor()
    if not table.items:
        blocks.text("empty log", "The log is empty. It will list each correction, with who made it and when.")
    elif editor:
        advice = "Revert takes back a whole row. The item's row before it can then be reverted in turn."
        blocks.section("The log", f"The newest change is first. {advice}")
        table = with_reverts(table, scene.scores.reviewed.corrections)
        blocks.table("log", table, _ROWS, on_event=lambda event: _revert(editor, event))
    else:
        blocks.section("The log", "The newest change is first.")
        blocks.table("log", table, _ROWS)


def effect(scene: Scene[AnyScores]) -> None:
    if not (scene.scores.correction_count and scene.scores.applicable()):
        blocks.text(
            "no effect", "Once the truth is corrected, this shows how each model's score has changed."
        )
        return
    blocks.section("What the corrections did", "Each model's score with and without them.")
    blocks.table("effect", corrections.effect_table(scene.scores))


def _revert(editor: Editor, event: Event) -> None:
    item, saved = event.data["item"], editor.benchmark.corrections
    if not any(entry.event == event.id for entry in saved.of(item)):
        editor.save(taking_back(saved, item, event.id), based_on={item: event.data["revision"]})
