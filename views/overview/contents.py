"""What was found in a folder, and a label map to edit."""

from collections.abc import Iterable, Sequence

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.views.elements.tables import Cell, Column, Table, text_column
from pagelens.views.exports.spreadsheet import csv_text


def contents_table(scores: AnyScores) -> Table:
    def row(model: ModelId) -> list[Cell]:
        coverage, formats = scores.coverage(model), scores.benchmark.results[model].formats
        answered = Cell(str(coverage), style="wrong" if coverage.answered < coverage.total else "")
        return [
            Cell(model.name),
            Cell(model.results),
            Cell(", ".join(formats) or "none recognised"),
            answered if coverage.total else Cell("no truth yet"),
        ]

    columns = [*map(text_column, ("Model", "Result set", "Format")), Column("Answered")]
    return Table("Models found", columns, scores.models, row)


def label_map_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """With a byte order mark, by which Excel knows UTF-8."""
    return csv_text([("model", "from", "to"), *(row[:3] for row in rows)]).encode("utf-8-sig")
