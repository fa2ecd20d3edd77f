"""The Overview's part on the items that have no truth."""

from pagelens.components import blocks
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.agreement import pair_table, summary
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene


def agreement(scene: Scene[AnyScores]) -> None:
    scores, unlabelled = scene.scores, views_of(scene).unlabelled()
    found = unlabelled.agreement
    if found.pairs:
        blocks.section("How much the models agree", f"{unlabelled.measure} Models can agree and be wrong.")
        blocks.table("agreement", pair_table(scores, found))
    if found.disputed:
        blocks.section(
            "Where they differ", f"{summary(scores, found)} The most disputed is first.", key="open"
        )
    else:
        blocks.section("Not reviewed yet", summary(scores, found), key="open")
    shown = found.unlabelled[: found.disputed or None]
    blocks.listing("unlabelled", shown, unlabelled.per_page, unlabelled.draw)
