"""What the readers have to say about a benchmark's files."""

from collections.abc import Iterable

from pagelens.scoring.notes import Note, counted
from pagelens.views.elements.tables import Cell, Table, text_column


def notes_table(notes: Iterable[Note]) -> Table:
    def row(note: Note) -> list[Cell]:
        kind = Cell("Problem", style="wrong") if note.problem else Cell("Remark")
        return [Cell(note.file or None), kind, Cell(note.message)]

    columns = [text_column(title) for title in ("File", "Kind", "Note")]
    return Table("Notes", columns, sorted(notes, key=lambda note: not note.problem), row, "prose")


def notes_summary(notes: Iterable[Note]) -> str:
    problems = [note.problem for note in notes]
    counts = {"problem": sum(problems), "remark": len(problems) - sum(problems)}
    return " and ".join(counted(count, noun) for noun, count in counts.items() if count) or "no problem"
