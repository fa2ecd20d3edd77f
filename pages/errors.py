"""Where models fail, which labels they all doubt, and whether the ranking depends on a setting."""

from typing import assert_never

from pagelens.components import blocks, image_errors, split_errors
from pagelens.components.parts import draw_chosen_part
from pagelens.components.shell import Page
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views import sentences
from pagelens.views.scene import Scene


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if not scores.applicable():
        blocks.heading("Errors", "Nothing is scored." if scores.models else sentences.NO_RESULTS)
        return
    blocks.heading("Errors", scores.method(medians=False))
    match scores:
        case SplitScores():
            draw_chosen_part(scene, split_errors.parts(scores))
        case ImageScores():
            draw_chosen_part(scene, image_errors.parts(scores))
        case _:
            assert_never(scores)


PAGE = Page("errors", "Errors", "troubleshoot", draw)
