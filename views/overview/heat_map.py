"""Documents or classes against models, worst first. Each cell opens its pages."""

import numpy as np

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core.arrays import Floats, ratio
from pagelens.scoring.core.metric import AnyMetric
from pagelens.views.elements.tables import Cell, Table, model_column, score_cell, text_column
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene


def heat_map(scene: Scene[AnyScores], metric: AnyMetric) -> Table:
    scores, models = scene.scores, scene.scores.ranked(metric)
    noun, names, values, link, unanswered = views_of(scene).heat_rows(metric, models)
    if unanswered is None:
        unanswered = np.zeros(values.shape, dtype=bool)
    badness = np.where(unanswered, 1.0, _badness(metric, values))

    def cell(index: int, column: int) -> Cell:
        value, target = float(values[index, column]), link(names[index], models[column])
        if unanswered[index, column]:
            return Cell(None, "no answer", shade=1.0, link=target)
        return (
            Cell(None)
            if np.isnan(value)
            else score_cell(metric, value, shade=badness[index, column], link=target)
        )

    def row(index: int) -> list[Cell]:
        name = Cell(names[index], link=link(names[index], models[0]))
        return [name, *(cell(index, column) for column in range(len(models)))]

    columns = [text_column(noun.capitalize()), *(model_column(scores, model) for model in models)]
    order = np.argsort(-badness.sum(axis=1), kind="stable").tolist()
    return Table(f"{metric.title} by {noun}", columns, order, row, "heat")


def _badness(metric: AnyMetric, values: Floats) -> Floats:
    """From 0 for a perfect score to 1."""
    if metric.higher_is_better:
        return np.asarray(np.nan_to_num(1 - np.maximum(values, 0)))
    return ratio(np.nan_to_num(values), np.array(np.nanmax(values, initial=1.0)))
