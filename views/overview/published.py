"""Figures that others published. They stand apart from computed scores, and are never ranked."""

from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.config import Published
from pagelens.scoring.wording import numbers
from pagelens.views.elements.tables import Cell, Column, Table, metric_column, score_cell, text_column


def published_table(scores: Scores) -> Table:
    entries, known = scores.benchmark.config.published, {metric.key: metric for metric in scores.metrics}
    keys = list(dict.fromkeys(key for entry in entries for key in entry.metrics))

    def cell(key: str, value: float | None) -> Cell:
        return score_cell(known[key], value) if key in known else Cell(value, numbers.percent(value))

    def row(entry: Published) -> list[Cell]:
        return [Cell(entry.name), *(cell(key, entry.metrics.get(key)) for key in keys), Cell(entry.source)]

    columns = [metric_column(known[key]) if key in known else Column(key) for key in keys]
    return Table(
        "Published figures", [text_column("Approach"), *columns, text_column("Source")], entries, row
    )


def caveat(scores: Scores) -> str:
    said = "Copied from their sources, not computed here. Their data and settings may differ."
    if not any(key.startswith("map") for entry in scores.benchmark.config.published for key in entry.metrics):
        return said
    return (
        f"{said} Mean average precision depends on what it divides by: here that is “{scores.settings.ap}”. "
        "Harley et al.'s curves fit “min”, and “hits” gives higher scores that do not compare with theirs."
    )
