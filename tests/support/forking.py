"""Workers that are forked from one process which has imported their libraries.

The tests start hundreds of workers, and the imports are nearly all of a worker's time. Each is still a new
process that serves the same pipes. A command that a test runs as a process starts its workers as usual.
"""

import atexit
import io
import multiprocessing
import os
import subprocess
import sys
import threading
from multiprocessing import connection, spawn
from multiprocessing.reduction import DupFd
from pathlib import Path
from types import SimpleNamespace

from pagelens import workers

_CONTEXT = multiprocessing.get_context("forkserver" if sys.platform == "linux" else None)
_IMPORTED = ["pagelens.media.pool", "pagelens.media.render", "pagelens.runners.splitting.function"]
_PATH = [folder for folder in sys.path if folder not in ("", str(Path.cwd()))]
_ASKING = threading.Lock()  # only the first to ask is told how a process ended


def fork_workers(patch):
    _CONTEXT.set_forkserver_preload(_IMPORTED)
    # By default a new process would run `__main__` again, and Streamlit puts the app there.
    patch.setattr(spawn, "get_preparation_data", lambda _: {"dir": str(Path.cwd()), "sys_path": _PATH})
    patch.setattr(workers, "subprocess", SimpleNamespace(**vars(subprocess) | {"Popen": _Forked}))


class _Forked:
    """What `Worker` uses of `Popen`."""

    def __init__(self, _command, *, stdin, stdout, start_new_session, env=None, stderr=None):
        (requests, asking), (listening, answers) = os.pipe(), os.pipe()
        errors = os.open(os.devnull, os.O_WRONLY) if stderr == subprocess.DEVNULL else os.dup(2)
        streams = [requests, answers, errors]
        arguments = ([_Stream(stream) for stream in streams], dict(env or os.environ))
        self._process = _CONTEXT.Process(target=_serve, args=arguments, daemon=True)
        with _ASKING:
            self._process.start()
        for stream in streams:
            os.close(stream)
        self.stdin, self.stdout = os.fdopen(asking, "wb"), os.fdopen(listening, "rb")
        self.pid, self.kill = self._process.pid, self._process.kill

    def poll(self):
        with _ASKING:
            return self._process.exitcode

    def wait(self, timeout=None):
        if self.poll() is None:
            connection.wait([self._process.sentinel], timeout)
        return self.poll()


class _Stream:
    """A file descriptor that goes along to the new process."""

    def __init__(self, descriptor):
        self._descriptor = descriptor

    def __reduce__(self):
        return _received, (DupFd(self._descriptor),)


def _received(sent):
    return sent.detach()


def _serve(streams, environment):
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__ = [
        io.TextIOWrapper(io.FileIO(number, "w", closefd=False), write_through=True) for number in (1, 2)
    ]
    os.environ.clear()
    os.environ.update(environment)
    workers._serve()
    atexit._run_exitfuncs()
