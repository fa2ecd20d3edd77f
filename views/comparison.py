"""Two models side by side: by metric, by type or class, and item by item."""

from collections import defaultdict

import numpy as np

from pagelens.scoring.analysis.comparison import Comparison, Difference
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.pairs import paired
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording import numbers
from pagelens.scoring.wording.summaries import claimed
from pagelens.views.elements.tables import Bar, Cell, Column, Table, score_cell, text_column
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene


def difference_table(comparison: Comparison, metrics: list[AnyMetric]) -> Table:
    differences = [found for metric in metrics if (found := comparison.reported.get(metric.key))]
    reach: dict[str, float] = defaultdict(float)
    for found in differences:
        ends = (found.value, *(found.interval or ()))
        reach[found.metric.unit] = max(reach[found.metric.unit], *map(abs, ends))

    def row(found: Difference) -> list[Cell]:
        interval, p, lacking = claimed(comparison, found)
        metric, (low, high) = found.metric, interval or (None, None)
        labels = tuple(numbers.signed(metric, end) for end in interval or ())
        ends = " to ".join(labels) or lacking
        span = (-reach[metric.unit], reach[metric.unit])
        direction = "" if metric.higher_is_better else numbers.arrow(metric)
        return [
            Cell(metric.title, hint=numbers.definition(metric), detail=direction),
            score_cell(metric, found.a),
            score_cell(metric, found.b),
            Cell(found.value, numbers.signed_with_unit(metric, found.value)),
            Cell(None, "", detail=ends, ends=labels, bar=Bar.within(span, found.value, interval, zero=0)),
            *map(Cell, (low, high, p, *found.record)),
            _verdict(comparison, found),
        ]

    columns = [
        text_column("Metric"),
        *_model_columns(comparison),
        _difference_column(comparison),
        Column("95% interval", hint="Of the difference. The rule is zero.", numeric=False, only="screen"),
        *(Column(name, only="file") for name in ("low", "high", "p", "wins", "ties", "losses")),
        Column("Verdict", detail=f"on {_names(comparison)[1]}", numeric=False),
    ]
    return Table("Differences", columns, differences, row, "compact")


def group_differences(scene: Scene[AnyScores], comparison: Comparison, metric: AnyMetric) -> Table:
    """The challenger's gain on each type or class, the largest either way first."""
    scores, models = scene.scores, (comparison.a, comparison.b)
    noun, shown = views_of(scene).group_noun, views_of(scene).group_metric(metric)
    of_a, of_b = (scores.group_values(model, metric, scene.partition) for model in models)
    gains = {name: shown.sign * (of_b[name] - value) for name, value in of_a.items() if name in of_b}
    reach = max(map(abs, gains.values()), default=0)
    pair = {"a": str(comparison.a), "b": str(comparison.b)}

    def row(name: str) -> list[Cell]:
        gain = gains[name]
        change = "fixed" if gain > 0 else "broke" if gain < 0 else "both"
        link = scene.link("compare#disagreement", **pair, group=name, change=change, show=metric.key)
        return [
            Cell(name, link=link),
            score_cell(shown, of_a[name]),
            score_cell(shown, of_b[name]),
            Cell(shown.sign * gain, numbers.signed(shown, shown.sign * gain)),
            Cell(None, "", link=link, hint=name, bar=Bar.within((-reach, reach), gain, zero=0, solid=True)),
        ]

    columns = [
        text_column(noun.capitalize()),
        *_model_columns(comparison),
        _difference_column(comparison, shown),
        Column("← {} better · {} better →".format(*_names(comparison)), numeric=False, only="screen"),
    ]
    return Table(f"{shown.title} by {noun}", columns, sorted(gains, key=lambda n: -abs(gains[n])), row)


def item_table(scene: Scene[AnyScores], comparison: Comparison, metric: AnyMetric) -> Table:
    """Both models' score on each item, the largest difference either way first."""
    pair = paired(comparison.scores, comparison.a, comparison.b, metric, comparison.partition)
    assert pair is not None
    of_a, of_b = (tally.per_item for tally in pair)

    def row(index: int) -> list[Cell]:
        item, a, b = int(pair[0].items[index]), float(of_a[index]), float(of_b[index])
        name = Cell(scene.scores.item_title(item), link=views_of(scene).item_link(metric, item))
        return [
            name,
            score_cell(metric, a),
            score_cell(metric, b),
            Cell(b - a, numbers.signed(metric, b - a)),
        ]

    noun = scene.scores.item_noun(metric)[0]
    models = [Column(name, side) for side, name in zip("AB", _names(comparison), strict=True)]
    columns = [text_column(noun.capitalize()), *models, _difference_column(comparison, metric)]
    order = np.argsort(-np.abs(of_b - of_a), kind="stable")
    return Table(f"Differences by {noun}", columns, order.tolist(), row)


def _names(comparison: Comparison) -> tuple[str, str]:
    """The baseline's name, and the challenger's."""
    return comparison.scores.label(comparison.a), comparison.scores.label(comparison.b)


def _model_columns(comparison: Comparison) -> list[Column]:
    return [Column(name, f"{side}: {name}") for side, name in zip("AB", _names(comparison), strict=True)]


def _difference_column(comparison: Comparison, metric: AnyMetric | None = None) -> Column:
    unit = numbers.difference_unit(metric) if metric else ""
    return Column(
        "Difference", "difference", "{1} minus {0}".format(*_names(comparison)), unit and f"in {unit}"
    )


def _verdict(comparison: Comparison, found: Difference) -> Cell:
    baseline, challenger = _names(comparison)
    fails_holm = found is comparison.verdict and comparison.fails_holm
    p = "" if found.p is None else numbers.p_value(found.p)
    if found.unearned:
        return Cell(f"{baseline if found.unearned == 'a' else challenger} gains only by not answering")
    if not found.gain:
        return Cell("A tie")
    if comparison.scores.progress.is_hand_picked:
        return Cell("No verdict")
    if not found.significant:
        return Cell("Could be chance" if p else "Too few to tell", detail=p)
    better = found.gain > 0
    verdict = "Better" if better else "Worse"
    text = f"{verdict}, but not after Holm's correction" if fails_holm else verdict
    return Cell(text, detail=p, style="right" if better else "wrong")
