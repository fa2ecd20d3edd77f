"""A sweep's single runs: a plot against the value, and a list that opens each one."""

import math

import plotly.graph_objects as go

from pagelens.scoring.analysis.history import Tuning
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.wording import numbers
from pagelens.views.elements import charts
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.tables import Cell, Column, Table, score_cell, text_column
from pagelens.views.history.runs import answered_phrase, score_link
from pagelens.views.scene import Scene


def value_plot(tuning: Tuning) -> charts.Figure:
    """The score of each value, and a rule at the sweep's own score."""
    singles, metric = tuning.singles, tuning.history.metric
    names = [charts.plain(value, 24) for value in singles]
    places = _places(list(singles))
    points = sorted(zip(places, names, tuning.values.values(), strict=True))
    line = go.Scatter(
        x=[place for place, _, _ in points],
        y=[score for _, _, score in points],
        name="Each value, on all labels",
        mode="lines+markers",
        marker={"color": model_colour(tuning.history.scores, tuning.history.entries[0].model), "size": 8},
        hovertext=[f"{name}: {numbers.shown(metric, score)}" for _, name, score in points],
        hoverinfo="text",
    )
    rule = go.Scatter(
        x=[min(places), max(places)],
        y=[tuning.fair] * 2,
        name="Out of fold",
        mode="lines",
        line={"color": "#8c8c8c", "dash": "dash"},
        hoverinfo="name+y",
        showlegend=tuning.fair is not None,
    )
    axis = {"title": {"text": charts.plain(tuning.key)}, "tickvals": places, "ticktext": names}
    return charts.figure([line, rule], 240, xaxis=axis, yaxis=charts.score_axis(metric, ""), showlegend=True)


def _places(values: list[str]) -> list[float]:
    """Numbers stand at their value, and anything else in the order given."""
    try:
        if all(math.isfinite(float(value)) for value in values):
            return list(map(float, values))
    except ValueError:
        pass
    return list(range(len(values)))


def value_table(scene: Scene[AnyScores], tuning: Tuning) -> Table:
    metric = tuning.history.metric

    def row(value: str) -> list[Cell]:
        entry = tuning.singles[value]
        link, detail = score_link(scene, metric, entry), answered_phrase(tuning.history, entry)
        style = "best" if value == tuning.best else ""
        return [
            Cell(value, link=link),
            score_cell(metric, entry.value, link=link, detail=detail, style=style),
        ]

    return Table(
        "Values", [text_column(tuning.key), Column(metric.title, metric.key)], [*tuning.singles], row
    )
