"""The score that a link from the Overview was on, stated again on the page that the link opens."""

from pagelens.components import blocks
from pagelens.components.state import url
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.images.classes import figure_and_median
from pagelens.views.scene import Scene


def linked_score(scene: Scene[ImageScores], model: ModelId, default: AnyMetric, class_name: str) -> None:
    metric = scene.scores.metric(url.choice("show", [m.key for m in scene.scores.metrics], default.key))
    # The median needs every partition scored, so it is stated only to a reader who came from it.
    said = figure_and_median(scene, model, metric, class_name, with_median=bool(url.values("show")))
    blocks.text("linked score", said, "quiet")
