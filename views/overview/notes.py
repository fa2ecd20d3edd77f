"""What was found in a folder, what the readers say about its files, and a label map to edit."""

from collections.abc import Iterable, Sequence

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import Note, counted, examples, quoted
from pagelens.scoring.core.readings import Reading
from pagelens.views.elements.tables import Cell, Column, Table, text_column

_USES_SHOWN = 12


def notes_table(notes: Iterable[Note]) -> Table:
    def row(note: Note) -> list[Cell]:
        kind = Cell("Problem", style="wrong") if note.problem else Cell("Remark")
        return [Cell(note.file or None), kind, Cell(note.message)]

    columns = [text_column(title) for title in ("File", "Kind", "Note")]
    return Table("Notes", columns, sorted(notes, key=lambda note: not note.problem), row, "prose")


def readings_table(readings: Sequence[Reading]) -> Table:
    def row(reading: Reading) -> list[Cell]:
        return [Cell(_files(reading)), Cell(_read_as(reading)), Cell(examples(reading.unread, 10) or None)]

    columns = [text_column(title) for title in ("File", "Read as", "Left unread")]
    return Table("How each file was read", columns, readings, row, "prose")


def reading_sentence(reading: Reading) -> str:
    unread = f" Left unread: {examples(reading.unread, 10)}." if reading.unread else ""
    return f"{_files(reading)}: {_read_as(reading)}.{unread}"


def _files(reading: Reading) -> str:
    count = len(reading.files)
    return reading.place if count == 1 else f"{reading.place}/ ({counted(count, 'file')})"


def _read_as(reading: Reading) -> str:
    if reading.form is None:
        names = [file.removeprefix(f"{reading.place}/") for file in reading.files]
        return "not read" if len(names) == 1 else f"not read: {examples(names)}"
    uses = [name for name, use in reading.used.items() if name == use]
    uses += [f"{quoted(name)} as {use}" for name, use in reading.used.items() if name != use]
    shown = ", ".join(uses[:_USES_SHOWN])
    more = f" and {len(uses) - _USES_SHOWN:,} more" if len(uses) > _USES_SHOWN else ""
    return f"{reading.form}, with {shown}{more}" if uses else reading.form


def notes_summary(notes: Iterable[Note]) -> str:
    problems = [note.problem for note in notes]
    counts = {"problem": sum(problems), "remark": len(problems) - sum(problems)}
    return " and ".join(counted(count, noun) for noun, count in counts.items() if count) or "no problem"


def contents_table(scores: AnyScores) -> Table:
    def row(model: ModelId) -> list[Cell]:
        coverage, formats = scores.coverage(model), scores.benchmark.results[model].formats
        answered = Cell(str(coverage), style="wrong" if coverage.answered < coverage.total else "")
        return [
            Cell(scores.label(model)),
            Cell(model.results),
            Cell(", ".join(formats) or "none recognised"),
            answered if coverage.total else Cell("no truth yet"),
        ]

    columns = [*map(text_column, ("Model", "Result set", "Format")), Column("Answered")]
    return Table("Models found", columns, scores.models, row)
