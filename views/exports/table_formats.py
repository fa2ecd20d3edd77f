"""A table as Markdown and as LaTeX, in which a user's text stays text."""

import re

from pagelens.views.elements.tables import Cell, Column, Table

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a line's end, these would be read as its options.
        "[": "{[}",
        "*": "{*}",
        "–": "--",
        "≈": r"$\approx$",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
        "·": r"$\cdot$",
        "⚠": "!",
    }
)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|$~:@])", r"\\\1", text.replace("&", "&amp;").replace("<", "&lt;"))


def markdown(table: Table) -> str:
    columns, rows = table.without("file")
    lines = [[markdown_text(_title(column)) for column in columns]]
    lines.append(["---:" if column.numeric else "---" for column in columns])
    for row in rows:
        texts = zip(row, map(markdown_text, _texts(row)), strict=True)
        lines.append([f"**{text}**" if cell.style == "best" else text for cell, text in texts])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def latex(table: Table) -> str:
    """A `tabular` that needs no package."""
    columns, rows = table.without("file")
    lines = [[_title(column).translate(_LATEX) for column in columns]]
    for row in rows:
        texts = zip(row, (text.translate(_LATEX) for text in _texts(row)), strict=True)
        lines.append([rf"\textbf{{{text}}}" if cell.style == "best" else text for cell, text in texts])
    header, *body = (" & ".join(line) + r" \\" for line in lines)
    alignment = "".join("r" if column.numeric else "l" for column in columns)
    parts = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        header,
        r"\hline",
        *body,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(parts) + "\n"


def _title(column: Column) -> str:
    """Of "↑ higher is better", the arrow is enough."""
    detail = column.detail[0] if column.detail.startswith(("↑", "↓")) else column.detail
    return " ".join(f"{column.title} {detail}".split())


def _texts(row: list[Cell]) -> list[str]:
    remark = f" ({row[0].detail})" if row[0].detail else ""
    return [" ".join(text.split()) for text in (f"{row[0]}{remark}", *map(str, row[1:]))]
