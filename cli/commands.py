"""The list of commands. Each is imported only when it runs, so that `pagelens --help` answers at once."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

_HEADINGS = {
    "Main commands": {
        "view": "Open the app.",
        "score": "Print the metrics of every result set, or of the chosen models.",
        "compare": "Say whether B is better than A, and how sure that is.",
        "decide": "Recommend a model by its total cost, and say how much work can go through unchecked.",
        "report": "Write a report that opens offline, or a PowerPoint deck.",
        "run": "Run models, and save their results as the set live/NAME.",
    },
    "Making a benchmark": {
        "init": "Make a benchmark folder from files that lie elsewhere.",
        "assemble": "Make packets with a known truth from labelled documents: clean, faxed and more.",
        "fetch": "Make a benchmark folder from a public data set.",
        "review": "Open the app with editing on.",
        "partition": "Write random partitions of an image benchmark.",
    },
    "Housekeeping": {
        "check": "Say what a folder holds and how it was read, and list every problem.",
        "duplicates": "Find the images that are copies of each other, and print the scores without them.",
        "export": "Write the corrected truth, a table of errors, or the segments as separate PDFs.",
        "cache": "Say what is cached on disk, or clear it.",
    },
}
_FILES = {"report": "export", "fetch": "init", "partition": "init", "review": "view", "duplicates": "check"}
"""Where a command is not in the file of its own name."""


class _UnderHeadings(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = {name: TyperCommand(name) for listed in _HEADINGS.values() for name in listed}

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            return None
        module = import_module(f"pagelens.cli.{_FILES.get(cmd_name, cmd_name)}")
        alone = typer.Typer(add_completion=False, rich_markup_mode=None)
        alone.command()(getattr(module, cmd_name))
        return typer.main.get_command(alone)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, listed in _HEADINGS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:10}", summary) for name, summary in listed.items()])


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

        typer.echo(f"pagelens {version('pagelens')}")
        raise typer.Exit


@commands.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def run_command(arguments: list[str]) -> None:
    try:
        try:
            commands(arguments or ["view"], prog_name="pagelens")
        finally:
            sys.stdout.flush()  # here a full disk can still be reported
    except Exception as error:
        from pagelens.cli.terminal import end_with  # slow to import, since it needs NumPy

        end_with(error)
