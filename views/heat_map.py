"""Documents or classes against models, worst first. Each cell opens its pages."""

from collections.abc import Callable, Sequence

import numpy as np

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.common.arrays import Floats, ratio
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.metric import AnyMetric
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements.tables import Cell, Table, model_column, score_cell, text_column
from pagelens.views.leaderboard import image_page
from pagelens.views.scene import Scene


def heat_map(scene: Scene[AnyScores], metric: AnyMetric) -> Table:
    scores, models = scene.scores, scene.scores.ranked(metric)
    link: Callable[[str, ModelId], str]
    if isinstance(scores, SplitScores):
        noun, names = "Document", [scores.item_name(item) for item in scores.documents.tolist()]
        values = _by_document(scores, metric, models)
        link = lambda name, _: scene.link("document", doc=name)  # noqa: E731
    else:
        medians = [scores.class_medians(model, metric) for model in models]
        noun, names = "Class", list(dict.fromkeys(name for found in medians for name in found))
        values = np.array([[found.get(name, np.nan) for found in medians] for name in names])
        link = lambda name, model: scene.link(image_page(metric), model=str(model), true=name)  # noqa: E731
    values = values.reshape(len(names), len(models))
    badness = _badness(metric, values)

    def row(index: int) -> list[Cell]:
        name = names[index]
        return [
            Cell(name, link=link(name, models[0])),
            *(
                Cell(None)
                if np.isnan(value)
                else score_cell(metric, value, shade=shade, link=link(name, model))
                for model, value, shade in zip(models, values[index].tolist(), badness[index], strict=True)
            ),
        ]

    columns = [text_column(noun), *(model_column(scores, model) for model in models)]
    order = np.argsort(-badness.sum(axis=1), kind="stable").tolist()
    return Table(f"{metric.title} by {noun.lower()}", columns, order, row, "heat")


def worst_documents(scores: SplitScores, models: Sequence[ModelId] | None = None) -> list[int]:
    """The positions of the scored documents, from the lowest mean score on the ranking metric."""
    metric = scores.ranking_metric
    values = _by_document(scores, metric, scores.ranked() if models is None else models)
    return list(scores.documents[np.argsort(metric.sign * values.sum(axis=1), kind="stable")].tolist())


def _by_document(scores: SplitScores, metric: AnyMetric, models: Sequence[ModelId]) -> Floats:
    columns = [tally.per_item for model in models if (tally := scores.tally(model, metric))]
    return np.array(columns).reshape(len(columns), len(scores.documents)).T


def _badness(metric: AnyMetric, values: Floats) -> Floats:
    """From 0 for a perfect score to 1."""
    if metric.higher_is_better:
        return np.nan_to_num(1 - values)
    return ratio(values, np.array(max(1.0, values.max(initial=0))))
