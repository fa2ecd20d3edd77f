"""`pagelens init`, `fetch` and `partition`, which make a benchmark folder."""

import shlex
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from pagelens.cli.check import examine, print_findings
from pagelens.cli.options import Folder
from pagelens.cli.terminal import print_notes, say, showing_progress
from pagelens.scoring.core.notes import Choice, InputError, Note, counted, quoted
from pagelens.scoring.core.readings import Reading
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.readers.formats.table import TableChoices

_CANDIDATES_SPELT_OUT = 3


def init(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The benchmark folder to make.")],
    truth: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="The true segments, the images' labels, a folder for each class, or qrels. "
            "Without it, the PDFs or images are unlabelled.",
        ),
    ] = None,
    pdfs: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of the PDFs.")] = None,
    images: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of the images.")] = None,
    results: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=PATH", help="A model's file or folder. Give one for each."),
    ] = None,
    sheet: Annotated[
        list[str] | None,
        typer.Option(metavar="[MODEL:]NAME", help="The sheet that holds the truth, or a model's result."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[MODEL:]COLUMN=HEADER",
            help="The header of a column, such as type=GOLD in the truth or mine:type=GUESS in a result. "
            "A blank header says that there is no such column.",
        ),
    ] = None,
    batch: Annotated[
        str, typer.Option(metavar="NAME", help="Gives the new documents this value of the attribute batch.")
    ] = "",
    more: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
) -> None:
    """Make a benchmark folder from files that lie elsewhere. Nothing is changed or overwritten."""
    from pagelens.folders.init import ResultError, init_folder
    from pagelens.media.pictures import Renderer
    from pagelens.views.overview.notes import reading_sentence

    # `--results a=x b=y` leaves the second as an argument.
    given = [_pair(text, "--results NAME=PATH") for text in [*(results or []), *(more or [])]]
    models = [(name, Path(path).expanduser()) for name, path in given]
    columns = _columns(column or [])
    sheets = {model: name for model, _, name in (text.rpartition(":") for text in sheet or [])}
    readings: list[Reading] = []

    def make() -> list[Note]:
        by_model = {
            name: TableChoices(sheets.get(name), columns.get(name, {})) for name in [*sheets, *columns]
        }
        choices = by_model.pop("", TableChoices())
        readings.clear()
        try:
            with showing_progress(), closing(Renderer(workers=1)) as renderer:
                return init_folder(
                    folder,
                    truth,
                    pdfs,
                    models,
                    renderer.page_count,
                    choices,
                    images=images,
                    result_choices=by_model,
                    readings=readings,
                    is_scanned=renderer.is_scanned,
                    batch=batch.strip(),
                )
        except InputError as error:
            if not (choice := error.choice):
                raise
            model = error.model if isinstance(error, ResultError) else ""
            question = f"{error.note.message} {_advice(choice, model)}"
            if choice.is_optional and choice.column and choice.column not in columns.setdefault(model, {}):
                # A script cannot answer. If the table opens without the column, the question is only a note.
                columns[model][choice.column] = ""
                with suppress(InputError):
                    return [Note(error.note.file, question), *make()]
            raise InputError(question, error.note.file) from error

    notes = make()
    scores, found = examine(folder, Settings())
    if readings:
        say("How each source was read:")
        for reading in readings:
            say(f"  {reading_sentence(reading)}")
        say()
    print_findings(scores, [*notes, *found])
    command = "view" if scores.progress.reviewed else "review"
    say(f"{folder} is ready. Open it with `{shlex.join(['pagelens', command, str(folder)])}`.")


def _advice(choice: Choice, model: str) -> str:
    """The flag that makes the choice, spelt out for each candidate if there are only a few."""
    flag, target = ("--column", f"{choice.column}=") if choice.column else ("--sheet", "")
    prefix = f"{model}:{target}" if model else target
    if 0 < len(choice.candidates) <= _CANDIDATES_SPELT_OUT:
        flags = " or ".join(f"{flag} {shlex.quote(prefix + name)}" for name in choice.candidates)
    else:
        flags = f"{flag} {shlex.quote(prefix + ('HEADER' if choice.column else 'NAME'))}"
    if choice.is_optional:
        flags += f" or, if the table has no such column, {flag} {shlex.quote(prefix)}"
    return f"To say which it is, add {flags}"


def _columns(options: list[str]) -> dict[str, dict[str, str]]:
    """The headers by model and column. The truth's stand under an empty name."""
    found: dict[str, dict[str, str]] = {}
    for text in options:
        target, header = _pair(
            text, "--column COLUMN=HEADER or --column MODEL:COLUMN=HEADER", may_be_blank=True
        )
        model, _, name = (part.strip() for part in target.rpartition(":"))
        if found.setdefault(model, {}).setdefault(name, header) != header:
            raise InputError(f"--column {target} is given twice, with different headers. Keep one.")
    return found


def _pair(text: str, form: str, *, may_be_blank: bool = False) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name.strip() and equals and (value or may_be_blank)):
        raise InputError(f"{quoted(text)} is not in the form {form}.")
    return name.strip(), value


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


def partition(
    folder: Folder,
    count: Annotated[int, typer.Option(min=1, max=1000, help="How many partitions.")] = 10,
    train: Annotated[int, typer.Option(min=1, help="Training images in each.")] = 800,
    val: Annotated[
        int, typer.Option(min=0, help="Validation images in each. The rest are test images.")
    ] = 200,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same partitions.")] = 0,
) -> None:
    """Write random partitions of an image benchmark."""
    from pagelens.runners.partitions import write_partitions

    with showing_progress():
        benchmark = open_truth(folder).require(ImageBenchmark, "Making partitions")
        written = write_partitions(benchmark, count=count, train=train, val=val, seed=seed)
    say(f"Wrote {counted(len(written), 'partition')} in {written[0].parent}.")
