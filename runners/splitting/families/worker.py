"""A splitter in a process of its own, so that a crash or a hang costs only one document.

The process lives from one document to the next, because a model may take long to load.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from pagelens.runners.run import CallError
from pagelens.scoring.core.notes import InputError

Loader = Callable[[], Callable[[Path], Any]]
"""Returns the function that splits a PDF, or raises `InputError`. It must be possible to pickle it."""

EXIT_SECONDS = 5
"""The time that an idle process gets to flush its files and run its exit handlers."""

_CHECK_SECONDS = 0.1
_COMMAND = (sys.executable, "-P", "-u", "-m", "pagelens.runners.splitting.families.worker_process")


class Worker:
    def __init__(self, load: Loader, timeout: float, load_timeout: float) -> None:
        """Raises `InputError` if the splitter cannot be loaded."""
        self._load, self._timeout, self._load_timeout = load, timeout, load_timeout
        self._start()

    def split(self, pdf: Path) -> tuple[list[dict[str, Any]], float]:
        """The entries of the result, and the seconds that the splitter took."""
        if self._process.poll() is not None:
            self.close()
            self._start()
        answer = self._ask(pdf, self._timeout)
        if isinstance(answer, str):
            raise CallError(answer)
        output, seconds = answer
        return output, seconds

    def close(self, patience: float = EXIT_SECONDS) -> None:
        assert self._process.stdin
        if self._process.stdin.closed:
            return
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)  # with the processes that it started
        self._process.kill()
        self._process.wait()

    def _start(self) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(_COMMAND, stdin=pipe, stdout=pipe, start_new_session=True)
        assert self._process.stdout
        self._answers = received(self._process.stdout)
        try:
            fault = self._ask((sys.path, self._load), self._load_timeout)
        except CallError as error:
            raise InputError(f"The model cannot be loaded. {error}") from error
        if fault:
            self.close()
            raise InputError(fault)

    def _ask(self, request: object, seconds: float) -> Any:
        assert self._process.stdin
        deadline = time.monotonic() + seconds
        try:
            with suppress(OSError):  # the loop finds out why the process has gone
                send(request, self._process.stdin)
            while time.monotonic() < deadline:
                # A child of the process may keep the pipe open, so a crash does not always close it.
                status = self._process.poll()
                with suppress(Empty):
                    if (answer := self._answers.get(timeout=_CHECK_SECONDS)) is not None:
                        return answer
                if status is not None:
                    raise CallError(f"Its process crashed, {_fate(status)}.")
            raise CallError(f"It gave no answer in {seconds:g} seconds. --timeout allows more.")
        except BaseException:
            self.close(0)
            raise


def send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def received(pipe: IO[bytes], at_end: Callable[[], object] = lambda: None) -> SimpleQueue[Any]:
    """The messages from a pipe, and then None. A thread reads them, so that a wait can have a time limit."""
    messages: SimpleQueue[Any] = SimpleQueue()

    def read() -> None:
        with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(pipe))
        messages.put(None)
        at_end()

    threading.Thread(target=read, daemon=True).start()
    return messages


def _fate(status: int) -> str:
    if status >= 0:
        return f"with exit status {status}"
    hint = " (the system does that when memory runs out)" if status == -9 else ""
    return f"on the signal “{signal.strsignal(-status)}”{hint}"
