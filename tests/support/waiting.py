"""Tests wait for events, never for a time. One limit ends the wait for an event that does not come."""

import itertools
import subprocess
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from unittest.mock import patch

PATIENCE = 120
"""In seconds. Only a test that fails waits this long, so it is far more than a busy machine needs."""


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, f"It did not happen in {PATIENCE} seconds."
        time.sleep(0.02)


@contextmanager
def started(command, **options):
    """A process that ends with the block. `Popen` alone would wait for it for ever after a failure."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


def workers_clock(runs):
    """For the time limit of a worker, a second passes at each look while `runs()`, and none otherwise."""
    seconds = itertools.accumulate(bool(runs()) for _ in itertools.count())
    return patch("pagelens.workers.time", SimpleNamespace(monotonic=seconds.__next__))
