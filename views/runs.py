"""How much a model's runs differ from each other."""

from statistics import stdev

from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.metric import AnyMetric
from pagelens.scoring.notes import counted
from pagelens.views.elements import numbers
from pagelens.views.elements.tables import Cell, Column, Table, score_cell, text_column
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene
from pagelens.views.sentences import in_partition


def run_summary(scene: Scene[AnyScores]) -> str:
    runs, metric = scene.scores, scene.scores.ranking_metric
    values = _values(runs, metric)
    if len(values) < 2:
        return f"Fewer than two of the runs have a score for “{metric.title}”."
    changing = counted(len(runs.changing_items(scene.partition)), *runs.item_noun(metric))
    low, high = (numbers.shown(metric, end(values)) for end in (min, max))
    return (
        f"Over {len(values)} runs, “{metric.title}” goes from {low} to {high}. "
        f"The answer changes for {changing}{in_partition(runs, scene.partition)}."
    )


def run_spread(runs: AnyScores, metrics: list[AnyMetric]) -> Table:
    def row(metric: AnyMetric) -> list[Cell]:
        values = _values(runs, metric)
        spreads = [max(values) - min(values), stdev(values)] if len(values) > 1 else [None, None]
        return [
            Cell(metric.title, hint=numbers.definition(metric)),
            *(score_cell(metric, runs.value(model, metric)) for model in runs.models),
            *(Cell(spread, None if spread is None else numbers.gap(metric, spread)) for spread in spreads),
        ]

    columns = [text_column("Metric"), *_run_columns(runs), Column("Range"), Column("Standard deviation")]
    return Table("Spread over runs", columns, metrics, row)


def changing_table(scene: Scene[AnyScores]) -> Table:
    """Each run's score on the items whose answer changes, the widest spread first."""
    runs, metric = scene.scores, scene.scores.ranking_metric
    tallies = [runs.tally(model, metric, scene.partition) for model in runs.models]
    by_run = [dict(zip(t.items.tolist(), t.per_item.tolist(), strict=True)) if t else {} for t in tallies]

    def spread(item: int) -> float:
        values = [run[item] for run in by_run if item in run]
        return float(max(values, default=0) - min(values, default=0))

    def row(item: int) -> list[Cell]:
        name = Cell(runs.item_title(item), link=views_of(scene).item_link(metric, item))
        return [name, *(score_cell(metric, run.get(item)) for run in by_run)]

    columns = [text_column(runs.item_noun(metric)[0].capitalize()), *_run_columns(runs)]
    items = sorted(runs.changing_items(scene.partition).tolist(), key=spread, reverse=True)
    return Table("Changes from run to run", columns, items, row)


def _run_columns(runs: AnyScores) -> list[Column]:
    return [Column(model.results, detail=f"{runs.coverage(model)} answered") for model in runs.models]


def _values(runs: AnyScores, metric: AnyMetric) -> list[float]:
    return [value for model in runs.models if (value := runs.value(model, metric)) is not None]
