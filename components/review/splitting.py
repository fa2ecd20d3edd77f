"""Correcting the truth of documents."""

from pagelens.components import blocks
from pagelens.components.state.editing import Editor
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.scene import Scene


def draw(scene: Scene[SplitScores], editor: Editor) -> None:
    blocks.text("no editor", "This kind of benchmark has no editor yet.")
