"""Plotly figures. Plotly reads tags in its text, so every name passes through `plain`."""

import html
import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any, TypeAlias

import plotly.graph_objects as go

from pagelens.scoring.analysis.sensitivity import Sweep
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording import numbers
from pagelens.views.elements.colours import model_colour, model_symbol

Figure: TypeAlias = go.Figure

_DASHES = ("dash", "dot", "dashdot", "longdash", "solid")
_SETTINGS = {
    "iou": ("the IoU threshold", "IoU threshold"),
    "tolerance": ("the boundary tolerance", "Boundary tolerance (pages)"),
    "k": ("K", "Results per query (K)"),
    "pca": ("the length of the vectors", "Vectors reduced to (PCA), in one partition"),
}


def plain(text: str, width: int = 48) -> str:
    return html.escape(text if len(text) <= width else f"{text[: width - 13]}…{text[-12:]}", quote=False)


def figure(traces: Sequence[Any], height: int, **layout: Any) -> Figure:
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}
    common = {
        "height": height,
        "margin": {"l": 8, "r": 16, "t": 16, "b": 8},
        "legend": legend,
        "dragmode": False,
    }
    return go.Figure(traces, common | layout)


def score_axis(metric: AnyMetric, title: str | None = None, **more: Any) -> dict[str, Any]:
    text = metric.title if title is None else title
    return {"title": {"text": text}, "tickformat": ".1~%" if metric.unit == "share" else ""} | more


def named_axis(names: Sequence[str]) -> dict[str, Any]:
    """Rows stand at numbers, so that two names never merge and `007` is not taken for one."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [plain(name, 32) for name in names]}
    return ticks | {"range": [len(names) - 0.5, -0.5], "zeroline": False, "showgrid": False}


def marker(scores: Scores, model: ModelId, size: int = 9) -> dict[str, Any]:
    return {"color": model_colour(scores, model), "symbol": model_symbol(scores, model), "size": size}


def score_bars(scores: Scores, metrics: Sequence[AnyMetric]) -> Figure:
    """A group of bars for each metric that is a share, and a line for each published figure."""
    metrics = [metric for metric in metrics if metric.unit == "share"]
    titles = [
        "<br>".join(
            textwrap.wrap(metric.title, 18) + ([] if metric.higher_is_better else ["(lower is better)"])
        )
        for metric in metrics
    ]
    traces = []
    for model in scores.standings():
        values = [scores.value(model, metric) for metric in metrics]
        texts = [numbers.percent(value) for value in values]
        name = plain(scores.label(model))
        traces.append(
            go.Bar(
                x=list(range(len(metrics))),
                y=values,
                name=name,
                text=texts if len(scores.models) * len(metrics) <= 20 else None,
                textposition="outside",
                cliponaxis=False,
                hovertext=[f"{name}: {text}" for text in texts],
                hoverinfo="text",
                marker_color=model_colour(scores, model),
            )
        )
    axes = {
        "xaxis": {"tickvals": list(range(len(metrics))), "ticktext": titles, "zeroline": False},
        "yaxis": {"tickformat": ".0%", "rangemode": "tozero"},
    }
    return figure([*traces, *_published_marks(scores, metrics)], 320, bargap=0.3, showlegend=True, **axes)


def _published_marks(scores: Scores, metrics: Sequence[AnyMetric]) -> Iterator[go.Scatter]:
    """Each runs across a whole group of bars, so that it is not taken for one model's."""
    marked = [entry for entry in scores.benchmark.config.published if entry.marked]
    for entry, dash in zip(marked, cycle(_DASHES)):
        figures = {at: entry.metrics[m.key] for at, m in enumerate(metrics) if m.key in entry.metrics}
        if figures:
            yield go.Scatter(
                x=[end for at in figures for end in (at - 0.42, at + 0.42, None)],
                y=[value for value in figures.values() for _ in range(3)],
                name=f"Published: {plain(entry.name)}",
                mode="lines",
                line={"color": "#8c8c8c", "width": 2, "dash": dash},
                yhoverformat=".1%",
                hoverinfo="name+y",
                hoverlabel={"namelength": -1},
            )


def sweep_title(sweep: Sweep) -> str:
    return f"{_swept_metric(sweep).title} against {_SETTINGS[sweep.setting][0]}"


def sweep_lines(scores: Scores, sweep: Sweep) -> Figure:
    """Each model's score against a setting, with a rule at the setting's present value."""
    metric, values = _swept_metric(sweep), list(next(iter(sweep.curves.values())))
    names = {value: f"{value:g}" for value in values}
    places = {value: value for value in values}
    axis: dict[str, Any] = {"title": {"text": _SETTINGS[sweep.setting][1]}}
    if sweep.setting == "pca":  # sizes double, and no reduction is the largest of all
        values.sort(key=lambda size: size or math.inf)
        names[0], places = "off", {size: place for place, size in enumerate(values)}
        axis |= {"tickvals": list(places.values()), "ticktext": [names[size] for size in values]}
    traces = [
        go.Scatter(
            x=[places[x] for x in values],
            y=[line[x] for x in values],
            name=(name := plain(scores.label(model))),
            mode="lines+markers",
            marker=marker(scores, model, 6) | {"maxdisplayed": 25},
            hovertext=[f"{name}: {numbers.shown(metric, line[x])} at {names[x]}" for x in values],
            hoverinfo="text",
        )
        for model, line in sweep.curves.items()
    ]
    now, dotted = places[sweep.now], {"dash": "dot", "color": "#8c8c8c", "width": 1.5}
    rule = {"type": "line", "x0": now, "x1": now, "yref": "paper", "y0": 0, "y1": 1, "line": dotted}
    return figure(traces, 320, xaxis=axis, yaxis=score_axis(metric), shapes=[rule], showlegend=True)


def _swept_metric(sweep: Sweep) -> AnyMetric:
    title = sweep.metric.title.replace(f"@{sweep.now:g}", "@K")
    return replace(sweep.metric, title=title) if sweep.setting == "k" else sweep.metric


def partition_spread(scores: Scores, metric: AnyMetric) -> Figure:
    """A point for each partition, and a stroke at the median."""
    models, traces = scores.ranked(metric), []
    for row, model in enumerate(models):
        values, middle = scores.values(model, metric), scores.value(model, metric)
        texts = [f"{plain(name)}: {numbers.shown(metric, value)}" for name, value in values.items()]
        stroke = {
            "symbol": "line-ns-open",
            "size": 28,
            "color": model_colour(scores, model),
            "line": {"width": 3},
        }
        common = {"mode": "markers", "hoverinfo": "text"}
        points = marker(scores, model) | {"opacity": 0.6}
        traces += [
            go.Scatter(
                x=list(values.values()), y=[row] * len(values), hovertext=texts, marker=points, **common
            ),
            go.Scatter(
                x=[middle],
                y=[row],
                hovertext=f"Median: {numbers.shown(metric, middle)}",
                marker=stroke,
                **common,
            ),
        ]
    axes = {
        "xaxis": score_axis(metric, showgrid=True),
        "yaxis": named_axis([scores.label(m) for m in models]),
    }
    return figure(traces, 90 + 44 * len(models), showlegend=False, **axes)
