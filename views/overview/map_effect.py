"""What a label map does to the scores."""

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording import numbers
from pagelens.views.elements.tables import Cell, Table, metric_column, model_cell, text_column


def map_effect(unmapped: Scores, mapped: Scores) -> Table:
    """The ranking metric and each main metric that changes, with no map and with the map."""

    def changes(model: ModelId, metric: AnyMetric) -> bool:
        return unmapped.value(model, metric) != mapped.value(model, metric)

    def cell(model: ModelId, metric: AnyMetric) -> Cell:
        before, after = unmapped.value(model, metric), mapped.value(model, metric)
        if before == after:
            return Cell(after, numbers.shown(metric, after), detail="no change", style="faint")
        gain = "" if before is None or after is None else numbers.signed_with_unit(metric, after - before)
        return Cell(after, f"{numbers.shown(metric, before)} → {numbers.shown(metric, after)}", detail=gain)

    changed = [metric for metric in mapped.main_metrics() if any(changes(m, metric) for m in mapped.models)]
    metrics = list(dict.fromkeys([mapped.ranking_metric, *changed]))
    return Table(
        "What the map does to the scores",
        [text_column("Model"), *map(metric_column, metrics)],
        mapped.ranked(),
        lambda model: [model_cell(mapped, model), *(cell(model, metric) for metric in metrics)],
    )
