"""Controls that several pages have."""

from collections.abc import Sequence
from typing import Any

from pagelens.components.state import url
from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.metric import AnyMetric
from pagelens.views.scene import Scene

ALL = "(all)"


def model(
    scores: AnyScores, models: Sequence[ModelId], label: str = "Model", name: str = "model", **more: Any
) -> ModelId:
    return url.select(label, name, models, shown=scores.label, **more)


def metric(metrics: Sequence[AnyMetric], label: str = "Metric", name: str = "show", **more: Any) -> AnyMetric:
    by_key = {metric.key: metric for metric in metrics}
    return by_key[url.select(label, name, list(by_key), shown=lambda key: by_key[key].title, **more)]


def one_or_all(label: str, name: str, options: Sequence[str], **more: Any) -> str:
    """The chosen option, or nothing for all of them."""
    chosen = url.select(label, name, [ALL, *options], **more)
    return "" if chosen == ALL else chosen


def partition(scene: Scene[AnyScores]) -> None:
    """The shell reads the choice, and puts it into the next scene."""
    scores = scene.scores
    if len(scores.partitions) > 1:
        typical = scores.median_partition()
        url.select(
            "Partition",
            "partition",
            scores.partitions,
            scene.partition,
            shown=lambda name: f"{name} (leader's median)" if name == typical else name,
        )
