"""A pool of rendering processes. One that crashes or hangs is replaced, and only its picture fails.

`ProcessPoolExecutor` would fail every waiting picture too, and cannot stop a single worker.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from queue import LifoQueue
from typing import Any

from pagelens.media.sources import PictureError

_WORKER = (sys.executable, "-P", "-m", "pagelens.media.worker")


class RenderPool:
    def __init__(self, size: int = 0, *, seconds: float = 20, command: Sequence[str] = _WORKER) -> None:
        self.size = size or min(max(os.cpu_count() or 1, 2), 4)
        self.seconds, self._command = seconds, command
        # The worker used last has the PDF open already.
        self._idle: LifoQueue[subprocess.Popen[bytes]] = LifoQueue()
        for _ in range(self.size):
            self._idle.put(self._start())

    def call(self, function: str, *arguments: object, seconds: float = 0) -> Any:
        """The result of a function of `media.render`, or of another module as in `likeness.is_copy`."""
        seconds = seconds or self.seconds
        worker = self._idle.get()
        if worker.poll() is not None:
            worker = self._replace(worker)
        hung = threading.Event()

        def stop(process: subprocess.Popen[bytes]) -> None:
            hung.set()
            process.kill()

        watchdog = threading.Timer(seconds, stop, [worker])
        watchdog.daemon = True
        watchdog.start()
        try:
            assert worker.stdin and worker.stdout
            worker.stdin.write(pickle.dumps((function, arguments)))
            worker.stdin.flush()
            answer = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            worker = self._replace(worker)
            fate = f"took more than {seconds:g} seconds" if hung.is_set() else "crashed"
            answer = PictureError(f"The renderer {fate} on this page.")
        finally:
            watchdog.cancel()
            self._idle.put(worker)
        if isinstance(answer, PictureError):
            raise answer
        return answer

    def close(self) -> None:
        while not self._idle.empty():
            _end(self._idle.get())

    def _start(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        # Each thread of a maths library takes memory, and a renderer uses none of them.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        return subprocess.Popen(
            self._command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment
        )

    def _replace(self, worker: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
        _end(worker)
        return self._start()


def _end(worker: subprocess.Popen[bytes]) -> None:
    worker.kill()
    with suppress(OSError), worker:  # leaving closes the pipes and waits
        pass
