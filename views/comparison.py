"""Two models side by side: by metric, by type or class, and item by item."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from pagelens.scoring.analysis.comparison import Comparison, Difference
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.scores import paired
from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording import numbers
from pagelens.views.elements.markup import render
from pagelens.views.elements.tables import Bar, Cell, Column, Table, score_cell, text_column
from pagelens.views.kinds import views_of
from pagelens.views.scene import Scene

_FINE_STEPS, _COARSE_STEPS, _FEW_ITEMS = 100, 40, 300


def compare_link(scene: Scene[AnyScores], comparison: Comparison, section: str, **more: object) -> str:
    return scene.link(f"compare#{section}", a=str(comparison.a), b=str(comparison.b), **more)


def difference_table(comparison: Comparison, metrics: list[AnyMetric]) -> Table:
    differences = [found for metric in metrics if (found := comparison.reported.get(metric.key))]
    is_sample = not comparison.scores.progress.is_hand_picked
    reach: dict[str, float] = defaultdict(float)
    for found in differences:
        ends = (found.value, *(found.interval or ()))
        reach[found.metric.unit] = max(reach[found.metric.unit], *map(abs, ends))

    def row(found: Difference) -> list[Cell]:
        interval, p = (found.interval, found.p) if is_sample else (None, None)
        metric, (low, high) = found.metric, interval or (None, None)
        labels = tuple(numbers.signed(metric, end) for end in interval or ())
        ends = " to ".join(labels) or ("too few items" if is_sample else "")
        span = (-reach[metric.unit], reach[metric.unit])
        return [
            Cell(metric.title, hint=numbers.definition(metric), detail=numbers.arrow(metric)),
            score_cell(metric, found.a),
            score_cell(metric, found.b),
            Cell(found.value, numbers.signed(metric, found.value), detail=numbers.difference_unit(metric)),
            Cell(None, "", detail=ends, ends=labels, bar=Bar.within(span, found.value, interval, zero=0)),
            *map(Cell, (low, high, p, *found.record)),
            Cell(None, " / ".join(f"{count:,}" for count in found.record)),
            _verdict(comparison, found),
        ]

    columns = [
        text_column("Metric"),
        *_model_columns(comparison),
        _difference_column(comparison),
        Column("95% interval", hint="Of the difference. The rule is zero.", numeric=False, only="screen"),
        *(Column(name, only="file") for name in ("low", "high", "p", "wins", "ties", "losses")),
        Column(
            "Wins / ties / losses",
            hint="Counted item by item.",
            detail=f"of {_names(comparison)[1]}",
            only="screen",
        ),
        text_column("Verdict"),
    ]
    return Table("Differences", columns, differences, row, "compact")


def group_differences(scene: Scene[AnyScores], comparison: Comparison, metric: AnyMetric) -> Table:
    """The challenger's gain on each type or class, the largest either way first."""
    scores, models = scene.scores, (comparison.a, comparison.b)
    noun, shown = views_of(scene).group_noun, views_of(scene).group_metric(metric)
    of_a, of_b = (scores.group_values(model, metric, scene.partition) for model in models)
    gains = {name: shown.sign * (of_b[name] - value) for name, value in of_a.items() if name in of_b}
    reach = max(map(abs, gains.values()), default=0)

    def row(name: str) -> list[Cell]:
        gain = gains[name]
        change = "fixed" if gain > 0 else "broke" if gain < 0 else "both"
        link = compare_link(scene, comparison, "disagreement", group=name, change=change, show=metric.key)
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
        _difference_column(comparison, f", in {unit}" if (unit := numbers.difference_unit(shown)) else ""),
        Column("← {} better · {} better →".format(*_names(comparison)), numeric=False, only="screen"),
    ]
    return Table(f"{shown.title} by {noun}", columns, sorted(gains, key=lambda n: -abs(gains[n])), row)


class ItemScores(NamedTuple):
    """Both models' score on each item, and the point of the scatter that it falls on."""

    comparison: Comparison
    metric: AnyMetric
    items: Ints
    a: Floats
    b: Floats
    bottom: float
    top: float
    steps: int

    @classmethod
    def of(cls, comparison: Comparison, metric: AnyMetric) -> "ItemScores":
        pair = paired(comparison.scores, comparison.a, comparison.b, metric, comparison.partition)
        assert pair is not None
        a, b = (tally.per_item for tally in pair)
        steps = _FINE_STEPS if len(a) <= _FEW_ITEMS else _COARSE_STEPS
        bottom, top = float(np.floor(min(0, a.min(), b.min()))), float(max(1, a.max(), b.max()))
        return cls(comparison, metric, pair[0].items, a, b, bottom, top, steps)

    @property
    def points(self) -> Ints:
        places = np.interp([self.a, self.b], (self.bottom, self.top), (0, self.steps))
        across, up = np.rint(places).astype(int)
        return np.asarray(across * (self.steps + 1) + up)


def scatter(scene: Scene[AnyScores], comparison: Comparison, found: ItemScores) -> Markup:
    """A point opens its item. Items that fall on one spot share a larger point, which lists them."""
    scores, metric = scene.scores, found.metric
    dots, (baseline, challenger) = [], _names(comparison)
    points, firsts, counts = np.unique(found.points, return_index=True, return_counts=True)
    for point, first, count in zip(points.tolist(), firsts.tolist(), counts.tolist(), strict=True):
        item, a, b = int(found.items[first]), float(found.a[first]), float(found.b[first])
        name = scores.item_title(item) if count == 1 else f"{counted(count, *scores.item_noun(metric))} near"
        listing = compare_link(scene, comparison, "items", point=point, show=metric.key)
        dots.append(
            {
                "place": [100 * step / found.steps for step in divmod(point, found.steps + 1)],
                "size": min(9 + 2.5 * np.log2(count), 26),
                "title": f"{name}: {baseline} {numbers.shown(metric, a)}, "
                f"{challenger} {numbers.shown(metric, b)}",
                "link": views_of(scene).item_link(metric, item) if count == 1 else listing,
            }
        )
    return render(
        "scatter",
        dots=sorted(dots, key=lambda dot: -dot["size"]),
        names=[baseline, challenger],
        ticks=[
            numbers.shown(metric, at).replace(".0%", "%")
            for at in np.linspace(found.bottom, found.top, 3).tolist()
        ],
        corners=[f"{challenger} better", f"{baseline} better"][:: metric.sign],
    )


def item_table(scene: Scene[AnyScores], found: ItemScores, point: int = -1) -> Table:
    """The items of one point, or all, the largest difference either way first."""
    metric = found.metric
    order = np.argsort(-np.abs(found.b - found.a), kind="stable")

    def row(index: int) -> list[Cell]:
        item, a, b = int(found.items[index]), float(found.a[index]), float(found.b[index])
        name = Cell(scene.scores.item_title(item), link=views_of(scene).item_link(metric, item))
        return [
            name,
            score_cell(metric, a),
            score_cell(metric, b),
            Cell(b - a, numbers.signed(metric, b - a)),
        ]

    noun = scene.scores.item_noun(metric)[0]
    models = [Column(name, side) for side, name in zip("AB", _names(found.comparison), strict=True)]
    columns = [text_column(noun.capitalize()), *models, _difference_column(found.comparison)]
    rows = order[found.points[order] == point] if point >= 0 else order
    return Table(f"Differences by {noun}", columns, rows.tolist(), row)


def _names(comparison: Comparison) -> tuple[str, str]:
    """The baseline's name, and the challenger's."""
    return comparison.scores.label(comparison.a), comparison.scores.label(comparison.b)


def _model_columns(comparison: Comparison) -> list[Column]:
    return [Column(name, f"{side}: {name}") for side, name in zip("AB", _names(comparison), strict=True)]


def _difference_column(comparison: Comparison, unit: str = "") -> Column:
    baseline, challenger = _names(comparison)
    return Column("Difference", "difference", f"{challenger} minus {baseline}", f"for {challenger}{unit}")


def _verdict(comparison: Comparison, found: Difference) -> Cell:
    baseline, challenger = _names(comparison)
    fails_holm = found is comparison.verdict and comparison.fails_holm
    p = "" if found.p is None else numbers.p_value(found.p)
    if found.unearned:
        return Cell(f"{baseline if found.unearned == 'a' else challenger} gains only by not answering")
    if not found.gain:
        return Cell("A tie")
    if comparison.scores.progress.is_hand_picked:
        return Cell("No verdict", detail="not a random sample")
    if not found.significant:
        return Cell("Could be chance" if p else "Too few to tell", detail=p)
    better = found.gain > 0
    verdict = f"{challenger} is {'better' if better else 'worse'}"
    text = f"{verdict}, but not after Holm's correction" if fails_holm else verdict
    return Cell(text, detail=p, style="right" if better else "wrong")
