"""The list of commands, and the message and exit status for each error that ends one."""

import sys
from typing import Annotated

import typer

from pagelens.cli import cache, check, compare, decide, export, init, run, score, view
from pagelens.cli.terminal import UNUSABLE, complain, say
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.own_code import CrashedCodeError

commands = typer.Typer(
    help="Score PDF splitters, page classifiers and retrievers, and see the pages behind every number.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version  # slow to import

        say(f"pagelens {version('pagelens')}")
        raise typer.Exit


@commands.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


for command in (
    view.view,
    view.review,
    score.score,
    compare.compare,
    decide.decide,
    export.report,
    export.export,
    init.init,
    check.check,
    check.duplicates,
    run.run,
    init.partition,
    init.fetch,
    cache.cache,
):
    commands.command()(command)


def run_command(arguments: list[str]) -> None:
    try:
        try:
            commands(arguments or ["view"], prog_name="pagelens")
        finally:
            sys.stdout.flush()  # here a full disk can still be reported
    except InputError as error:
        complain(str(error))
        sys.exit(UNUSABLE)
    except CrashedCodeError as error:
        for line in [str(error), *error.traceback.splitlines()]:
            complain(line)
        sys.exit(UNUSABLE)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        sys.exit(UNUSABLE)
    except MemoryError:
        complain("There is not enough memory for this input. Try one result set at a time, with --results.")
        sys.exit(UNUSABLE)
