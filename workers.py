"""A function in a process of its own, so that a crash or a hang costs only one call.

The process lives from one call to the next, because a model or a library may take long to load.
Both ends are here: `Worker` in the parent, and `_serve` in the process that it starts.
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
from queue import Empty, SimpleQueue
from typing import IO, Any

from pagelens.streams import outlive_readers

_EXIT_SECONDS = 5  # for an idle process to flush its files and run its exit handlers
_CHECK_SECONDS = 0.1
_COMMAND = (sys.executable, "-P", "-u", "-m", "pagelens.workers")


class CrashError(Exception):
    """The process has ended. The text says how, as in "with exit status 3"."""


class Worker:
    """For one thread at a time. After `CrashError` or `TimeoutError`, the next call starts a new process."""

    def __init__(
        self,
        load: Callable[[], Callable[..., Any]],
        load_seconds: float,
        expected: type[Exception],
        **popen_options: Any,
    ) -> None:
        """The process starts at the first call. There `load`, which is pickled, returns the function.

        An `expected` error of either is raised here with the same text. Any other ends the process.
        """
        self._load, self._load_seconds, self._expected = load, load_seconds, expected
        self._popen_options = popen_options
        self._is_loaded, self._is_closed = False, True

    def wait_until_ready(self) -> None:
        # If a process ended by itself while it loaded, the wait below reports why.
        if self._is_closed or (self._is_loaded and self._process.poll() is not None):
            self.close()
            self.start()
        if not self._is_loaded:
            try:
                self._answer(self._load_seconds)
            except self._expected:
                self.close()
                raise
            self._is_loaded = True

    def call(self, *arguments: object, seconds: float) -> Any:
        """The function's result. The `seconds` begin only when the process is ready."""
        self.wait_until_ready()
        self._ask(arguments)
        return self._answer(seconds)

    def close(self, patience: float = _EXIT_SECONDS) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)  # with the processes that it started
        self._process.kill()
        self._process.wait()

    def start(self) -> None:
        """Start the process ahead of the first call, without waiting for it."""
        pipe = subprocess.PIPE
        # In a session of its own it gets no Ctrl-C, which is for the parent.
        self._process = subprocess.Popen(
            _COMMAND, stdin=pipe, stdout=pipe, start_new_session=True, **self._popen_options
        )
        assert self._process.stdout
        self._answers = _received(self._process.stdout)
        self._is_loaded = self._is_closed = False
        self._ask((self._load, self._expected))

    def _ask(self, request: object) -> None:
        assert self._process.stdin
        with suppress(OSError):  # the wait for the answer finds out why the process has gone
            _send(request, self._process.stdin)

    def _answer(self, seconds: float) -> Any:
        try:
            succeeded, answer = self._next_message(seconds)
        except BaseException:
            self.close(0)
            raise
        if not succeeded:
            raise self._expected(answer)
        return answer

    def _next_message(self, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            # A child of the process may keep the pipe open, so a crash does not always close it.
            status = self._process.poll()
            with suppress(Empty):
                if message := self._answers.get(timeout=_CHECK_SECONDS):
                    return message
            if status is not None:
                raise CrashError(_fate(status))
        raise TimeoutError(f"{seconds:g} seconds")


def _fate(status: int) -> str:
    if status >= 0:
        return f"with exit status {status}"
    hint = " (the system does that when memory runs out)" if status == -9 else ""
    return f"on the signal “{signal.strsignal(-status)}”{hint}"


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _received(pipe: IO[bytes], at_end: Callable[[], object] = lambda: None) -> SimpleQueue[Any]:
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


def _serve() -> None:
    # The function may read and print, so the pipes move out of its way.
    requests = _received(os.fdopen(os.dup(0), "rb"), _end_even_if_busy)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    outlive_readers()
    load, expected = requests.get()
    try:
        function = load()
    except expected as error:
        _send((False, str(error)), answers)
        return
    _send((True, None), answers)
    for arguments in iter(requests.get, None):
        try:
            _send((True, function(*arguments)), answers)
        except expected as error:
            _send((False, str(error)), answers)


def _end_even_if_busy() -> None:
    """A parent that was killed cannot stop a function that hangs."""
    time.sleep(_EXIT_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    _serve()
