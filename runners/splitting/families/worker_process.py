"""The process of a `Worker`. It loads a splitter, and then answers for one PDF after another."""

import os
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pagelens.runners.run import CallError
from pagelens.runners.splitting.families.worker import EXIT_SECONDS, received, send
from pagelens.runners.splitting.local import as_output
from pagelens.scoring.core.notes import InputError
from pagelens.streams import outlive_readers


def serve() -> None:
    # The splitter may read and print, so the pipes move out of its way.
    requests = received(os.fdopen(os.dup(0), "rb"), _end_even_if_busy)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    outlive_readers()
    sys.path[:], load = requests.get()
    try:
        split = load()
    except InputError as error:
        send(str(error), answers)
        return
    send("", answers)
    for pdf in iter(requests.get, None):
        send(_answer(split, pdf), answers)


def _end_even_if_busy() -> None:
    """A run that was killed cannot stop a splitter that hangs."""
    time.sleep(EXIT_SECONDS)
    os._exit(1)


def _answer(split: Callable[[Path], Any], pdf: Path) -> tuple[list[dict[str, Any]], float] | str:
    """The entries and the seconds, or else the reason why there are none."""
    started = time.perf_counter()
    try:
        answer = split(pdf)
        entries = list(answer["output"] if isinstance(answer, Mapping) else answer)
        seconds = time.perf_counter() - started
        return as_output(entries), seconds
    except CallError as error:
        return str(error)
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}"


if __name__ == "__main__":
    serve()
