"""Making and correcting the truth."""

from pagelens.components import blocks
from pagelens.components.kinds import components_of
from pagelens.components.server.launch import launch
from pagelens.components.shell import Page
from pagelens.components.state import editing
from pagelens.scoring.discovery import AnyScores
from pagelens.views.scene import Scene

_READ_ONLY = "Editing is off, since the app was started with --read-only."
_VIEW_ONLY = (
    "Editing is off, so nothing in this folder changes. To correct its truth, start the app with "
    "“pagelens review FOLDER”. Corrections are added to corrections.jsonl, "
    "and your truth files stay as they are."
)


def draw(scene: Scene[AnyScores]) -> None:
    blocks.heading("Review")
    if editor := editing.editor():
        components_of(scene.scores).review(scene, editor)
    else:
        blocks.text("editing off", _READ_ONLY if launch().read_only else _VIEW_ONLY, "warning")


PAGE = Page("review", "Review", "edit_note", draw)
