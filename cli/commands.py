"""The list of commands, and the message and exit status for each error that ends one."""

import sys
from collections.abc import Callable
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from pagelens.cli import assemble, cache, check, compare, decide, export, init, run, score, view
from pagelens.cli.terminal import UNUSABLE, complain, say
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.own_code import CrashedCodeError

_HEADINGS: dict[str, list[Callable[..., None]]] = {
    "Main commands": [view.view, score.score, compare.compare, decide.decide, export.report, run.run],
    "Making a benchmark": [init.init, assemble.assemble, init.fetch, view.review, init.partition],
    "Housekeeping": [check.check, check.duplicates, export.export, cache.cache],
}


class _UnderHeadings(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, functions in _HEADINGS.items():
            with formatter.section(heading):
                names = [function.__name__ for function in functions]
                formatter.write_dl([(f"{n:10}", self.commands[n].get_short_help_str(200)) for n in names])


commands = typer.Typer(
    cls=_UnderHeadings,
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


for command in chain(*_HEADINGS.values()):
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
