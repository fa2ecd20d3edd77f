"""Each model's cost and speed beside its score, as a table and as a chart."""

from collections.abc import Mapping

from pagelens.scoring.analysis.costs import ModelCost, unbeaten
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.wording.numbers import duration, money
from pagelens.views.elements.tables import (
    Cell,
    Column,
    Table,
    metric_column,
    model_cell,
    score_cell,
    text_column,
)
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

Costs = Mapping[ModelId, ModelCost]


def cost_table(scene: Scene[AnyScores], costs: Costs) -> Table:
    scores, metric = scene.scores, scene.scores.ranking_metric
    best = unbeaten(scores, costs) if len(priced_models(scores, costs)) > 1 else []

    def seconds(value: float | None) -> Cell:
        return Cell(value, duration(value), style="faint" if value is None else "")

    def row(model: ModelId) -> list[Cell]:
        cost, value = costs[model], scores.value(model, metric)
        return [
            model_cell(
                scores, model, "★ No priced model beats it on both score and cost" if model in best else ""
            ),
            score_cell(
                metric, value, link="" if value is None else views_of(scene).worst_link(model, metric)
            ),
            Cell(
                cost.per_1000_pages,
                money(scores, cost.per_1000_pages),
                detail=_basis(scores, cost),
                style="faint" if cost.per_1000_pages is None else "",
            ),
            seconds(cost.p50),
            seconds(cost.p95),
        ]

    each = f"for one {scores.item_noun(metric)[0]}"
    columns = [
        text_column("Model"),
        metric_column(metric),
        Column("Cost", "cost_per_1000_pages", detail="for 1,000 pages"),
        Column("Median time", "seconds_p50", detail=each),
        Column("95th percentile", "seconds_p95", detail=each),
    ]
    return Table("Cost and speed", columns, list(costs), row)


def priced_models(scores: AnyScores, costs: Costs) -> list[ModelId]:
    return [model for model in scores.ranked() if costs[model].per_1000_pages is not None]


def _basis(scores: AnyScores, cost: ModelCost) -> str:
    if cost.source is None:
        return ""
    configured = "example price" if scores.benchmark.config.example_prices else "from the config"
    source = {"typed": "as typed", "results": "from the results", "config": configured}[cost.source]
    return (
        f"{source}, for {cost.priced:,} of {cost.answers:,} answers" if cost.priced < cost.answers else source
    )
