"""Where models fail, which labels they all doubt, and whether the ranking depends on a setting."""

from pagelens.components import blocks
from pagelens.components.frame.shell import Page
from pagelens.components.kinds import components_of
from pagelens.components.parts import draw_chosen_part
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.wording import sentences
from pagelens.views.scene import Scene


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if not scores.applicable():
        reason = "Nothing is scored." if scores.progress.reviewed else sentences.NO_TRUTH
        blocks.heading("Errors", reason if scores.models else sentences.NO_RESULTS)
        return
    blocks.heading("Errors", scores.method(medians=False))
    draw_chosen_part(scene, components_of(scores).error_parts(scores))


PAGE = Page("errors", "Errors", "troubleshoot", draw)
