"""The `pagelens` command. It ends with a message and an exit status, never with a traceback."""

import gc
import os
import sys

import typer

from pagelens.cli import cache, check, compare, fetch, init, partition, report, run, score, view
from pagelens.cli.terminal import UNUSABLE, complain
from pagelens.scoring.notes import InputError

commands = typer.Typer(
    help="Score PDF splitters, page classifiers and retrievers, and see the pages behind every number.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (view, score, compare, report, init, check, run, partition, fetch, cache):
    commands.command()(getattr(module, module.__name__.rpartition(".")[2]))


def main() -> None:
    gc.set_threshold(100_000)  # a large folder is millions of small records, and none of them is garbage
    try:
        commands(sys.argv[1:] or ["view"], prog_name="pagelens")
    except InputError as error:
        complain(str(error))
        sys.exit(UNUSABLE)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader left, as `head` does
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        sys.exit(UNUSABLE)
    except MemoryError:
        complain("There is not enough memory for this input. Try one result set at a time, with --results.")
        sys.exit(UNUSABLE)


if __name__ == "__main__":
    main()
