"""The Overview's part on the items that have no truth."""

from pagelens.components import blocks
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.shifts import Shifts, shifts_of_best
from pagelens.scoring.wording import shifts as wording
from pagelens.views.agreement import Unlabelled, pair_table, summary
from pagelens.views.elements.markup import render
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene


def agreement(scene: Scene[AnyScores]) -> None:
    scores, unlabelled = scene.scores, views_of(scene).unlabelled()
    found = unlabelled.agreement
    if compared := shifts_of_best(scores):
        _shifts(scene, compared, unlabelled)
    if found.pairs:
        blocks.section("How much the models agree", f"{unlabelled.measure} Models can agree and be wrong.")
        blocks.table("agreement", pair_table(scores, found))
    if found.disputed:
        blocks.section(
            "Where they differ", f"{summary(scores, found)} The most disputed is first.", key="open"
        )
    elif compared and compared.found:
        return
    elif found.compared or not compared:
        blocks.section("Not reviewed yet", summary(scores, found), key="open")
    shown = found.unlabelled[: found.disputed or None]
    blocks.listing("unlabelled", shown, unlabelled.per_page, unlabelled.draw)


def _shifts(scene: Scene[AnyScores], compared: Shifts, unlabelled: Unlabelled) -> None:
    """The findings, and the pages of the chosen one. The verdict has already said that there are some."""
    scores = scene.scores
    detail = "" if compared.found else wording.headline(scores, compared)
    blocks.section(f"New {scores.progress.noun}s", f"{detail} {wording.limits(compared)}".strip(), key="new")
    if not compared.found:
        return
    chosen = url.number("shift", 0, 0, len(compared.found) - 1)
    findings = [
        (wording.finding(scores, compared, shift), "" if place == chosen else scene.link("#new", shift=place))
        for place, shift in enumerate(compared.found)
    ]
    blocks.show("shifts", render("shifts", findings=findings))
    blocks.listing("shifted", compared.found[chosen].items, unlabelled.per_page, unlabelled.draw)
