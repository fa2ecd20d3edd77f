"""A table, declared once and drawn as HTML or saved as CSV. Rows are made only when they are wanted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Literal, NamedTuple

from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Row, Scores
from pagelens.scoring.core.csv_files import spreadsheet_csv
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.wording import numbers
from pagelens.views.elements.colours import model_colour
from pagelens.views.elements.markup import render


@dataclass(frozen=True)
class Column:
    title: str
    key: str = ""
    """Its header in a CSV, if that is not the title."""
    hint: str = ""
    detail: str = ""
    numeric: bool = True
    colour: str = ""
    only: Literal["screen", "file", None] = None
    """A drawing belongs on the screen alone, and the figures behind it in the file."""
    plain: str = ""
    """A plain phrase under the title, on the screen."""


class Bar(NamedTuple):
    """A value with its interval, or a solid bar from zero. Positions run from 0 to 1 across the cell."""

    value: float
    low: float
    high: float
    zero: float | None
    solid: bool
    colour: str

    @classmethod
    def within(
        cls,
        span: tuple[float, float],
        value: float,
        interval: tuple[float, float] | None = None,
        *,
        zero: float | None = None,
        solid: bool = False,
        colour: str = "",
    ) -> "Bar":
        def at(number: float) -> float:
            return round((number - span[0]) / (span[1] - span[0]), 3) if span[1] > span[0] else 0.5

        low, high = sorted((0, value)) if solid else interval or (value, value)
        return cls(at(value), at(low), at(high), None if zero is None else at(zero), solid, colour)


@dataclass(frozen=True)
class Cell:
    value: str | float | None
    """What a CSV holds."""
    text: str | None = None
    """What is shown, if that is not the value."""
    link: str = ""
    detail: str = ""
    hint: str = ""
    colour: str = ""
    shade: float = 0.0
    """From 0 to 1: how strongly the cell is tinted."""
    style: str = ""
    """One of best, right, wrong and faint."""
    bar: Bar | None = None
    ends: tuple[str, ...] = ()
    """The numbers that stand at the two ends of the bar's interval."""
    drawing: Markup | None = None
    """It stands in place of the text."""
    event: Mapping[str, object] | None = None
    """It makes the cell a button, which sends this to the table's handler."""

    def __str__(self) -> str:
        if self.text is not None:
            return self.text
        if self.value is None:
            return numbers.ABSENT
        return f"{self.value:,}" if isinstance(self.value, int) else str(self.value)


@dataclass(frozen=True)
class Table:
    name: str
    columns: Sequence[Column]
    items: Sequence[Any]
    row: Callable[[Any], Sequence[Cell]]
    """The cells of an item. The first one heads the row."""
    style: str = "plain"
    """One of plain, compact, prose, heat and matrix."""

    def html(self, part: slice = slice(None)) -> Markup:
        columns, rows = self.without("file", part)
        return render("table", table=self, columns=columns, rows=rows)

    def csv(self) -> str:
        columns, rows = self.without("screen")
        header = [column.key or column.title for column in columns]
        return spreadsheet_csv([header, *([cell.value for cell in row] for row in rows)])

    def without(self, only: str, part: slice = slice(None)) -> tuple[list[Column], Iterator[list[Cell]]]:
        """The columns and rows, less the columns that are only for the "screen" or for the "file"."""
        kept = [column.only != only for column in self.columns]
        rows = (list(compress(self.row(item), kept)) for item in self.items[part])
        return list(compress(self.columns, kept)), rows


def text_column(title: str) -> Column:
    return Column(title, numeric=False)


def with_correction_links(table: Table, link: Callable[[Any], str]) -> Table:
    """The table with "Correct this" at the end of each row. It is unchanged where there are no links."""
    if not any(map(link, table.items[:1])):
        return table
    return replace(
        table,
        columns=[*table.columns, Column("Review", numeric=False, only="screen")],
        row=lambda item: [*table.row(item), Cell(None, "Correct this", link=link(item))],
    )


def metric_column(metric: AnyMetric) -> Column:
    return Column(
        metric.title, metric.key, numbers.definition(metric), numbers.arrow(metric), plain=metric.plain
    )


def model_column(scores: Scores, model: ModelId, *, numeric: bool = True) -> Column:
    return Column(scores.label(model), hint=str(model), colour=model_colour(scores, model), numeric=numeric)


def model_cell(scores: Scores, model: ModelId, detail: str = "") -> Cell:
    return Cell(scores.label(model), hint=str(model), colour=model_colour(scores, model), detail=detail)


def score_cell(metric: AnyMetric, value: float | None, **details: Any) -> Cell:
    hint = "Does not apply" if value is None else f"{metric.key} = {value:.4f}"
    return Cell(value, numbers.shown(metric, value), hint=hint, **details)


def share_cell(share: float | None, **details: Any) -> Cell:
    return Cell(share, numbers.percent(share), **details)


def group_table(noun: str, members: str, groups: Mapping[str, Row], head: Callable[[str], Cell]) -> Table:
    """Precision, recall and F1 of each type or class, worst first."""

    def row(name: str) -> list[Cell]:
        counts = [Cell(groups[name][key]) for key in ("true", "predicted", "matched")]
        return [
            head(name),
            *counts,
            *(share_cell(groups[name][key]) for key in ("precision", "recall", "f1")),
        ]

    columns = [
        text_column(noun.capitalize()),
        *map(Column, ("True", "Predicted", "Right")),
        Column("Precision", hint=f"The share of the predicted {members} that are right."),
        Column("Recall", hint=f"The share of the true {members} that were found."),
        Column("F1", hint="The harmonic mean of precision and recall."),
    ]
    return Table(f"Scores by {noun}", columns, sorted(groups, key=lambda name: groups[name]["f1"]), row)
