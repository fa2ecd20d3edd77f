"""The one place where views test the kind of a benchmark."""

from typing import Any

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.views.images.kind import ImageViews
from pagelens.views.kind import KindViews
from pagelens.views.scene import Scene
from pagelens.views.splitting.kind import SplitViews

_OWN_VIEWS: dict[str, type[KindViews[Any]]] = {"splitting": SplitViews, "images": ImageViews}


def views_of(scene: Scene[AnyScores]) -> KindViews[AnyScores]:
    """A kind that has no views of its own gets the plain ones."""
    return _OWN_VIEWS.get(scene.scores.benchmark.kind, KindViews)(scene)
