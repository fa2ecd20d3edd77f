"""How the library's objects show themselves: as text in a terminal, and with a table in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from pagelens.scoring.core.notes import Note, counted


class Summary(NamedTuple):
    """A title and sentences around a table. All of it is plain text."""

    title: str
    above: Sequence[str] = ()
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    below: Sequence[str] = ()
    text_columns: int = 1
    """How many of the first columns hold words. The others are aligned to the right."""

    def text(self) -> str:
        table = aligned([self.header, *self.rows], self.text_columns) if self.rows else ()
        parts = ([self.title, *self.above], table, self.below)
        return "\n\n".join(filter(None, ("\n".join(map(printable, filter(None, part))) for part in parts)))

    def html(self) -> str:
        """The classes keep MathJax from reading a name with dollar signs as a formula."""
        parts = [f"<p><b>{escape(printable(self.title))}</b></p>", *_paragraphs(self.above)]
        parts += [self._table() if self.rows else "", *_paragraphs(self.below)]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _table(self) -> str:
        import pandas as pd  # slower to import than a small folder is to score

        header, *rows = ([printable(cell) for cell in row] for row in [self.header, *self.rows])
        table = pd.DataFrame(rows, columns=header).to_html(index=False, border=0, escape=True)
        return f'<div style="overflow-x: auto">{table}</div>'


class Displayed(ABC):
    """An object that shows its `Summary` in `repr`, in `print` and in a notebook."""

    @abstractmethod
    def _summary(self) -> Summary: ...

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()


def printable(text: str) -> str:
    """The text on one line and without control characters, which a terminal would act on."""
    return "".join(c if c.isprintable() or c == "\xa0" else c.encode("unicode_escape").decode() for c in text)


def aligned(rows: Sequence[Sequence[str]], text_columns: int = 1) -> Iterator[str]:
    """The lines of a table whose first row is its header. Nothing is cut to fit a window."""
    from rich.cells import cell_len

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in [cells[0], ["-" * width for width in widths], *cells[1:]]:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [cell + gaps[i] if i < text_columns else gaps[i] + cell for i, cell in enumerate(row)]
        yield "  ".join(padded).rstrip()


def _paragraphs(sentences: Sequence[str]) -> list[str]:
    return [f"<p>{escape(printable(sentence))}</p>" for sentence in sentences if sentence]


_NOTES_SHOWN = 3


def note_lines(notes: Sequence[Note], holder: str) -> list[str]:
    ordered = sorted(notes, key=lambda note: not note.problem)
    lines = [f"Note: {note}" for note in ordered[:_NOTES_SHOWN]]
    if len(ordered) > _NOTES_SHOWN:
        lines.append(f"{holder}.notes has {counted(len(ordered) - _NOTES_SHOWN, 'more note')}.")
    return lines
