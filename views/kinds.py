"""The one place where views test the kind of a benchmark."""

from typing import assert_never

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.images.kind import ImageViews
from pagelens.views.kind import KindViews
from pagelens.views.scene import Scene
from pagelens.views.splitting.kind import SplitViews


def views_of(scene: Scene[AnyScores]) -> KindViews[AnyScores]:
    match scores := scene.scores:
        case SplitScores():
            return SplitViews(scene.of(scores))
        case ImageScores():
            return ImageViews(scene.of(scores))
        case _:
            assert_never(scores)
