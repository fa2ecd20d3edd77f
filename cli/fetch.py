"""`pagelens fetch`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from pagelens.cli.terminal import print_notes, say, showing_progress
from pagelens.scoring.core.notes import counted


def fetch(
    data_set: Annotated[Literal["politax"], typer.Argument(metavar="politax", help="PoliTax-Split.")],
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="The benchmark folder to make or complete.")
    ],
) -> None:
    """Make a benchmark folder from a public data set. Nothing is overwritten."""
    from pagelens.runners.politax import fetch_politax

    with showing_progress():
        written, notes = fetch_politax(folder)
    print_notes(notes)
    say(f"Wrote {counted(len(written), 'file')} in {folder}. `pagelens run` produces results for it.")
