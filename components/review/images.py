"""Correcting the truth of images."""

from pagelens.components import blocks
from pagelens.components.state.editing import Editor
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.scene import Scene


def draw(scene: Scene[ImageScores], editor: Editor) -> None:
    blocks.text("no editor", "This kind of benchmark has no editor yet.")
