"""The Streamlit parts that differ between kinds of benchmark."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, assert_never

from pagelens.components.errors import images as image_errors
from pagelens.components.errors import splitting as split_errors
from pagelens.components.parts import Part
from pagelens.components.review import images, splitting
from pagelens.components.state.editing import Editor
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.scene import Scene


class KindComponents(NamedTuple):
    error_parts: Callable[[Any], Mapping[str, Part]]
    """The parts of the Errors page that apply to some scores."""
    review: Callable[[Scene[Any], Editor], None]
    """Draws the place where the truth is corrected."""


def components_of(scores: AnyScores) -> KindComponents:
    match scores:
        case SplitScores():
            return KindComponents(split_errors.parts, splitting.draw)
        case ImageScores():
            return KindComponents(image_errors.parts, images.draw)
        case _:
            assert_never(scores)
