"""`pagelens init`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from pagelens.cli.check import examine, print_findings
from pagelens.cli.terminal import say, showing_progress
from pagelens.scoring.notes import InputError, quoted
from pagelens.scoring.readers.formats.table import TableChoices
from pagelens.scoring.settings import Settings


def init(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The benchmark folder to make.")],
    truth: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The true segments: .csv, .xlsx, .jsonl, or start flags in .json."),
    ],
    pdfs: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of the PDFs.")] = None,
    results: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=PATH", help="A model's file or folder. Give one for each."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet that holds the truth.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN=HEADER", help="The header of document, type, start_page, end_page or pages."
        ),
    ] = None,
    more: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
) -> None:
    """Make a benchmark folder from files that lie elsewhere. Nothing is changed or overwritten."""
    from pagelens.folders.init import init_folder
    from pagelens.media.pictures import Renderer

    # `--results a=x b=y` leaves the second as an argument.
    given = [_pair(text, "--results NAME=PATH") for text in [*(results or []), *(more or [])]]
    models = [(name, Path(path).expanduser()) for name, path in given]
    choices = TableChoices(sheet, dict(_pair(text, "--column COLUMN=HEADER") for text in column or []))
    with showing_progress(), closing(Renderer(workers=1)) as renderer:
        notes = init_folder(folder, truth, pdfs, models, renderer.page_count, choices)
    scores, found = examine(folder, Settings())
    print_findings(scores, [*notes, *found])
    say(f"Made {folder}. Open it with `pagelens view`, and that folder.")


def _pair(text: str, form: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not name.strip() or not value:
        raise InputError(f"{quoted(text)} is not in the form {form}.")
    return name.strip(), value
