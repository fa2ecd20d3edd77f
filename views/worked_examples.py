"""A metric's meaning, beside an example that is worked through."""

from markupsafe import Markup

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording import numbers
from pagelens.views.elements.markup import render
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene


def metric_card(scene: Scene[AnyScores], metric: AnyMetric) -> Markup:
    example = views_of(scene).worked_example(metric)
    return render(
        "metric",
        metric=metric,
        direction=numbers.direction(metric),
        example=example,
        value=example and numbers.shown(metric, example.value),
    )
