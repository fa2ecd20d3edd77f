"""The runs' scores in order. Each point is a link, so it is drawn in HTML and not with Plotly."""

import math
from collections.abc import Callable

from markupsafe import Markup

from pagelens.scoring.analysis.history import Entry, History
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording import numbers
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import render
from pagelens.views.history import records
from pagelens.views.history.table import answered_phrase, entry_title

_MOST_LABELS, _MOST_SERIES, _DENSE_FROM = 8, 8, 50


def run_plot(history: History, chosen: tuple[Entry, ...], link: Callable[[Entry], str]) -> Markup:
    """A run that left out items is hollow, at its score on the others, and no line joins it."""
    metric = history.metric
    values = {e: value for e in history.entries if (value := e.value_of_answered) is not None}
    if not values:
        return Markup()
    runs = {entry.model.results: records.run_name(entry.model) for entry in history.entries}
    across = {name: round(100 * (place + 0.5) / len(runs), 2) for place, name in enumerate(runs)}
    ticks = _ticks(metric, min(values.values()), max(values.values()))
    series = history.names if 1 < len(history.names) <= _MOST_SERIES else []
    firsts = {entry.model.name: entry.model for entry in reversed(history.entries)}
    colours = {name: model_colour(history.scores, firsts[name]) for name in series}
    usual = model_colour(history.scores, history.entries[0].model)

    def height(value: float) -> float:
        return round(100 * (value - ticks[0]) / (ticks[-1] - ticks[0]), 2)

    def place(entry: Entry) -> tuple[float, float]:
        return across[entry.model.results], height(values[entry])

    points = [
        {
            "place": place(entry),
            "colour": colours.get(entry.model.name, usual),
            "title": _description(history, entry),
            "link": link(entry),
            "is_whole": entry.is_whole,
            "is_chosen": entry in chosen,
        }
        for entry in values
    ]
    lines = [
        (*place(found.a), *place(found.b), colours.get(model.name, usual))
        for model, found in history.steps.items()
        if found.is_whole
    ]
    stride = math.ceil(len(runs) / _MOST_LABELS)
    return render(
        "run_plot",
        title=f"{metric.title}, {numbers.arrow(metric)}",
        ticks=[(height(tick), _tick_text(metric, tick)) for tick in ticks],
        points=points,
        lines=lines,
        labels=[(across[name], runs[name]) for name in list(runs)[::-stride]],
        label_width=round(100 * stride / len(runs), 2),
        colours=colours,
        is_dense=len(runs) >= _DENSE_FROM,
        items=history.scores.item_noun(metric)[1],
    )


def _description(history: History, entry: Entry) -> str:
    score = answered_phrase(history, entry) or numbers.shown(history.metric, entry.value)
    details = [records.shortened(text, 200) for text in (entry.plan.note, records.parameters(entry.setup))]
    lines = [f"{entry_title(history, entry)}: {score}", *details, records.commit(entry.setup)]
    return "\n".join(filter(None, lines))


def _ticks(metric: AnyMetric, low: float, high: float) -> list[float]:
    """Round values that enclose the scores. The least step keeps a tiny change from filling the plot."""
    least = max((high - low) / 4, 0.005)
    power = 10.0 ** math.floor(math.log10(least))
    size = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    first, last = math.floor(round(low / size, 6)), math.ceil(round(high / size, 6))
    if first == last:
        first -= first * size > metric.bounds[0]
        last += last * size < metric.bounds[1]
    return [count * size for count in range(first, last + 1)]


def _tick_text(metric: AnyMetric, tick: float) -> str:
    return f"{100 * tick:g}%" if metric.unit == "share" else f"{tick:,g}"
