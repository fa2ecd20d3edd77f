"""The models in order, with their scores and coverage."""

from collections.abc import Sequence

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.images.scores import is_classification
from pagelens.scoring.metric import AnyMetric
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views import numbers
from pagelens.views.scene import Scene
from pagelens.views.tables import Cell, Column, Table, metric_column, model_cell, score_cell, text_column


def shown_metrics(scores: AnyScores, *, further: bool = False) -> list[AnyMetric]:
    """The ranking metric, then the benchmark's own. The further ones only on request."""
    own = scores.applicable(core=True) + (scores.applicable(core=False) if further else [])
    return list(dict.fromkeys([scores.ranking_metric, *own]))


def leaderboard(scene: Scene[AnyScores], metrics: Sequence[AnyMetric]) -> Table:
    scores = scene.scores
    best = {
        metric: scores.value(ranked[0], metric)
        for metric in metrics
        if len(ranked := scores.ranked(metric)) > 1
    }

    def score(model: ModelId, metric: AnyMetric) -> Cell:
        value, values = scores.value(model, metric), scores.values(model, metric).values()
        ends = (numbers.shown(metric, end(values)) for end in (min, max)) if len(values) > 1 else ()
        return score_cell(
            metric,
            value,
            detail=" to ".join(ends),
            style="best" if value is not None and value == best.get(metric) else "",
            link=pages_behind(scene, model, metric) if value is not None else "",
        )

    def row(model: ModelId) -> list[Cell]:
        coverage = scores.coverage(model)
        partial = "wrong" if coverage.answered < coverage.total else ""
        return [
            model_cell(scores, model),
            *(score(model, metric) for metric in metrics),
            Cell(str(coverage), style=partial),
        ]

    answered = Column("Answered", "coverage", "Whatever a model left unanswered counts against it.")
    return Table(
        "Leaderboard", [text_column("Model"), *map(metric_column, metrics), answered], scores.standings(), row
    )


def pages_behind(scene: Scene[AnyScores], model: ModelId, metric: AnyMetric) -> str:
    """A link to where a model does worst on a metric."""
    scores = scene.scores
    if isinstance(scores, SplitScores):
        tally = scores.tally(model, metric)
        assert tally is not None
        worst = tally.items[(metric.sign * tally.per_item).argmin()]
        return scene.link("document", doc=scores.item_name(int(worst)))
    return scene.link(image_page(metric), model=str(model))


def image_page(metric: AnyMetric) -> str:
    return "classification#images" if is_classification(metric) else "retrieval"
