"""Which model to use, what it costs, and how much of its work can go through unchecked."""

from pagelens.components import blocks
from pagelens.components.decision import acceptance, costs
from pagelens.components.frame.shell import Page
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.wording import sentences
from pagelens.views.decision.money import typed_costs
from pagelens.views.decision.recommendation import advice
from pagelens.views.scene import Scene


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if not scores.applicable():
        reason = "Nothing is scored." if scores.progress.reviewed else sentences.NO_TRUTH
        blocks.heading("Decision", reason if scores.models else sentences.NO_RESULTS)
        return
    blocks.heading("Decision", f"{scores.benchmark.name}: {scores.extent()}.")
    typed = typed_costs(scene)
    blocks.show("recommendation", advice(scene, acceptance.max_error_in_url()).html())
    costs.draw(scene, typed)
    if not scores.progress.is_hand_picked:  # a threshold is a promise about the rest
        acceptance.draw(scene, typed)


PAGE = Page("decision", "Decision", "balance", draw)
