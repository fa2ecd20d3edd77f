"""A pool of rendering processes. One that crashes or hangs is replaced, and only its picture fails."""

import importlib
import os
import subprocess
from collections.abc import Callable
from queue import LifoQueue
from typing import Any

from pagelens.media.sources import PictureError
from pagelens.workers import CrashError, Worker

_PAGE_SECONDS, _START_SECONDS = 20, 300


def _load_renderer() -> Callable[..., Any]:
    importlib.import_module("pagelens.media.render")  # before the first page's time begins
    return _render


def _render(function: str, *arguments: object) -> Any:
    module, _, name = function.rpartition(".")
    return getattr(importlib.import_module(f"pagelens.media.{module or 'render'}"), name)(*arguments)


class RenderPool:
    def __init__(self, size: int = 0, *, load: Callable[[], Callable[..., Any]] = _load_renderer) -> None:
        self.size = size or min(max(os.cpu_count() or 1, 2), 4)
        # Each thread of a maths library takes memory, and a renderer uses none of them.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        # The worker used last has the PDF open already.
        self._idle: LifoQueue[Worker] = LifoQueue()
        for _ in range(self.size):
            self._idle.put(
                Worker(load, _START_SECONDS, PictureError, env=environment, stderr=subprocess.DEVNULL)
            )

    def start(self) -> None:
        """Start all workers now, before any call. Otherwise each starts when it is first needed."""
        for worker in self._idle.queue:
            worker.start()

    def call(self, function: str, *arguments: object, seconds: float = _PAGE_SECONDS) -> Any:
        """The result of a function of `media.render`, or of another module as in `likeness.signatures`."""
        worker = self._idle.get()
        try:
            return worker.call(function, *arguments, seconds=seconds)
        except CrashError as error:
            raise PictureError("The renderer crashed on this page.") from error
        except TimeoutError as limit:
            raise PictureError(f"The renderer took more than {limit} on this page.") from limit
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close(0)
