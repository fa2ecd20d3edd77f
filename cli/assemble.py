"""`pagelens assemble`, which makes a splitting benchmark from labelled single documents."""

import shlex
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from pagelens.cli.terminal import print_notes, say, showing_progress
from pagelens.folders.packets import Condition
from pagelens.scoring.readers.folder import open_truth


def assemble(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The benchmark folder to make.")],
    source: Annotated[
        Path,
        typer.Option(
            "--from",
            metavar="SOURCE",
            help="A folder of PDFs or scans for each type, an image benchmark, or a splitting benchmark.",
        ),
    ],
    packets: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=100_000,
            help="How many packets. By default, a splitting benchmark keeps its own, "
            "and other sources give one for every eight documents.",
        ),
    ] = None,
    condition: Annotated[
        list[Condition] | None,
        typer.Option(help="Write each packet in this condition. Repeat it for several. By default, all."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", min=0, help="The same seed gives the same packets.")] = 0,
    reuse: Annotated[bool, typer.Option("--reuse", help="Let a document be in several packets.")] = False,
) -> None:
    """Make packets with a known truth from labelled documents: clean, faxed, rotated and more."""
    from pagelens.folders.assemble import assemble_folder
    from pagelens.media.pictures import Renderer

    with showing_progress(), closing(Renderer()) as renderer:
        notes = assemble_folder(
            folder, source, renderer, count=packets, conditions=condition or (), seed=seed, reuse=reuse
        )
    print_notes(notes)
    made = open_truth(folder)
    say(f"Made {folder}: {', '.join(made.sizes())}. {made.config.description}")
    say(f"Run a splitter on it with `pagelens run {shlex.quote(str(folder))} --model NAME`.")
