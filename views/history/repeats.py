"""How much the repeats of one setup differ from each other."""

from statistics import fmean, stdev

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.model_names import run_name
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording import numbers
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.elements.tables import Cell, Column, Table, score_cell, text_column
from pagelens.views.history.runs import of_runs
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_MOST_COLUMNS = 6


def repeats_title(models: tuple[ModelId, ...]) -> str:
    return f"{models[0].name}: {len(models)} runs, from {run_name(models[0])}"


def run_summary(scene: Scene[AnyScores]) -> str:
    runs, metric = scene.scores, scene.scores.ranking_metric
    values = _values(runs, metric)
    changing = counted(len(runs.changing_items(scene.partition)), *runs.item_noun(metric))
    low, high = (numbers.shown(metric, end(values)) for end in (min, max))
    spread = f"is {low} each time" if min(values) == max(values) else f"goes from {low} to {high}"
    coverage = runs.coverage(runs.models[0])
    scope = f" Each answered {coverage}, and only those count." if coverage.answered < coverage.total else ""
    return (
        f"Over {len(values)} runs with the same model, options, parameters and code, "
        f"“{metric.title}” {spread}. "
        f"The answer changes for {changing}{in_partition(runs, scene.partition)}.{scope}"
    )


def run_spread(runs: AnyScores, metrics: list[AnyMetric]) -> Table:
    def row(metric: AnyMetric) -> list[Cell]:
        values = _values(runs, metric)
        spreads = [max(values) - min(values), stdev(values)] if len(values) > 1 else [None, None]
        return [
            Cell(metric.title, hint=numbers.definition(metric)),
            *(score_cell(metric, runs.value(model, metric)) for model in runs.models),
            score_cell(metric, fmean(values) if values else None),
            *(Cell(spread, None if spread is None else numbers.gap(metric, spread)) for spread in spreads),
        ]

    summary = map(Column, ("Mean", "Range", "Standard deviation"))
    return Table("Spread over runs", [text_column("Metric"), *_run_columns(runs), *summary], metrics, row)


def changing_table(scene: Scene[AnyScores]) -> Table:
    """Each run's score on the items whose answer changes, the widest spread first."""
    runs, metric = scene.scores, scene.scores.ranking_metric
    items, values = runs.item_values(metric, runs.models, scene.partition)
    by_item = dict(zip(items.tolist(), values.tolist(), strict=True))

    def row(item: int) -> list[Cell]:
        scored = by_item[item]
        shown = runs.models
        if len(shown) > _MOST_COLUMNS:
            shown = (shown[scored.index(min(scored))], shown[scored.index(max(scored))], shown[-1])
        link = views_of(of_runs(scene, *shown)).item_link(metric, item)
        spread = max(scored) - min(scored)
        return [
            Cell(runs.item_title(item), link=link),
            *(score_cell(metric, value) for value in scored),
            Cell(spread, numbers.gap(metric, spread)),
        ]

    columns = [text_column(runs.item_noun(metric)[0].capitalize()), *_run_columns(runs), Column("Range")]
    changing = runs.changing_items(scene.partition).tolist()
    changing.sort(key=lambda item: min(by_item[item]) - max(by_item[item]))
    return Table("Changes from run to run", columns, changing, row)


def _run_columns(runs: AnyScores) -> list[Column]:
    """Many runs would not fit the screen, so their columns are only in the CSV."""
    fits = len(runs.models) <= _MOST_COLUMNS
    return [Column(runs.label(model), only=None if fits else "file") for model in runs.models]


def _values(runs: AnyScores, metric: AnyMetric) -> list[float]:
    return [value for model in runs.models if (value := runs.value(model, metric)) is not None]
