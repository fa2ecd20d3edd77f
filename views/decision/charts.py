"""The error against the share that is accepted, the reliability diagram, and the score against the cost."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from pagelens.scoring.analysis.acceptance import Acceptance, acceptance_curve, reliability
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.recommendation import Recommendation
from pagelens.scoring.analysis.savings import Saving, savings
from pagelens.scoring.core.notes import counted
from pagelens.scoring.statistics.confidences import Confidences
from pagelens.scoring.wording.numbers import money, percent, plain_percent, shown
from pagelens.views.decision.acceptance import outcome
from pagelens.views.elements.charts import Figure, figure, marker, plain, score_axis
from pagelens.views.elements.colours import model_colour

_GUIDE = {"dash": "dot", "color": "#8c8c8c", "width": 1.5}
_DASHES = ("solid", "dash", "dot")


def _share_axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "tickformat": ".1~%"} | more


def error_curve(confidences: Confidences, chosen: Acceptance, max_error: float, colour: str) -> Figure:
    def trace(name: str, points: Sequence[Acceptance], *, bound: bool = False, **style: Any) -> go.Scatter:
        return go.Scatter(
            x=[point.share for point in points],
            y=[point.error_bound if bound else point.error for point in points],
            name=name,
            hovertext=[outcome(point).replace(", and ", ",<br>and ") for point in points],
            hoverinfo="text",
            **style,
        )

    points = acceptance_curve(confidences)
    mode = "lines" if len(points) > 20 else "lines+markers"
    ring = {"symbol": "circle-open", "size": 16, "color": colour, "line": {"width": 3}}
    traces = [
        trace("Measured", points, mode=mode, line={"color": colour}),
        trace("At most (95%)", points, bound=True, mode=mode, line={"color": colour, "dash": "dash"}),
        go.Scatter(
            x=[0, 1],
            y=[max_error, max_error],
            name=f"Bearable: {plain_percent(max_error)}",
            mode="lines",
            line=_GUIDE,
            hoverinfo="skip",
        ),
        trace("Your threshold", [chosen] if chosen.accepted else [], mode="markers", marker=ring),
    ]
    return figure(
        traces,
        340,
        xaxis=_share_axis(f"{confidences.unit.capitalize()}s that go through unchecked", range=[0, 1.02]),
        yaxis=_share_axis("Wrong among those", rangemode="tozero"),
        showlegend=True,
    )


def reliability_diagram(confidences: Confidences, colour: str) -> Figure:
    """A point for each bin, labelled with its count."""
    bins = reliability(confidences)
    points = go.Scatter(
        x=[found.name if confidences.in_words else found.confidence for found in bins],
        y=[found.accuracy for found in bins],
        name=f"Measured, with the number of {confidences.unit}s",
        mode="lines+markers+text",
        text=[f"{found.size:,}" for found in bins],
        textposition="top center",
        cliponaxis=False,
        line={"color": colour},
        marker={"size": 9},
        hovertext=[
            f"{found.name}: {percent(found.accuracy)} of {counted(found.size, confidences.unit)} right"
            for found in bins
        ],
        hoverinfo="text",
    )
    yaxis = _share_axis("Right", range=[-0.03, 1.08])
    if confidences.in_words:
        return figure([points], 340, xaxis={"title": {"text": "Confidence"}}, yaxis=yaxis, showlegend=True)
    ideal = go.Scatter(x=[0, 1], y=[0, 1], name="Calibrated", mode="lines", line=_GUIDE, hoverinfo="skip")
    xaxis = {"title": {"text": "Mean confidence, in ten bins"}, "range": [0, 1.02]}
    return figure([points, ideal], 340, xaxis=xaxis, yaxis=yaxis, showlegend=True)


def quality_against_cost(scores: AnyScores, found: Recommendation) -> Figure:
    """A point for each model whose cost is known, and a curve for each useful cascade."""
    metric, currency, traces = scores.ranking_metric, found.terms.currency, []
    for model in scores.ranked():
        if (cost := found.cost(model)) is not None:
            name, value = plain(scores.label(model)), scores.value(model, metric)
            point = go.Scatter(
                x=[cost],
                y=[value],
                mode="markers",
                name=name,
                marker=marker(scores, model, 16 if model == found.model else 10),
                hovertext=f"{name}: {shown(metric, value)} for {plain(money(scores, cost, currency))}",
                hoverinfo="text",
                cliponaxis=False,
            )
            traces.append(point)
    title = f"{'Total' if found.counts_people else 'Price'} for 1,000 {found.per}"
    across = {"title": {"text": f"{title} ({plain(currency)})" if currency else title}, "rangemode": "tozero"}
    traces += [_cascade(each, dash) for each, dash in zip(savings(found), _DASHES, strict=False)]
    beside = {"x": 1.02, "y": 1}  # above the plot, many long names would leave it no height
    return figure(traces, 340, xaxis=across, yaxis=score_axis(metric), showlegend=True, legend=beside)


def _cascade(saving: Saving, dash: str) -> go.Scatter:
    """A ring marks the run that would be saved."""
    scores, points = saving.found.scores, sorted([*saving.points, saving.saved])
    cheap, dear = (plain(scores.label(model), 30) for model in (saving.cheap, saving.dear))
    return go.Scatter(
        x=[point.cost for point in points],
        y=[point.score for point in points],
        mode="lines+markers",
        marker={"symbol": "circle-open", "size": [12 * (point is saving.saved) for point in points]},
        name=f"{cheap},<br>then {dear}",
        line={"color": model_colour(scores, saving.cheap), "dash": dash, "width": 1.5},
        hovertext=[
            f"{point.sent:.0%} sent on to {dear}: {shown(scores.ranking_metric, point.score)} "
            f"for {plain(money(scores, point.cost, saving.found.terms.currency))}"
            for point in points
        ],
        hoverinfo="text",
    )
