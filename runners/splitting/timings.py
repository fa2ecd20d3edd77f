"""How long each document took, saved in each model's folder."""

import threading
import time
from pathlib import Path

from pagelens.runners.output import write_json
from pagelens.runners.splitting.calls import Call
from pagelens.scoring.readers.splitting.results import recorded_seconds
from pagelens.scoring.readers.versions import SECONDS_FILE

_PAUSE = 20
"""Between two saves, this many times as long as the last one took."""


class Timings:
    """One file holds all of a model's times. Saving it after each of many quick calls would dominate."""

    def __init__(self) -> None:
        self._unsaved: dict[Path, dict[str, float]] = {}
        self._lock, self._due = threading.RLock(), 0.0

    def add(self, call: Call, seconds: float) -> None:
        with self._lock:
            self._unsaved.setdefault(call.result.parent, {})[call.document.name] = round(seconds, 4)
            if time.monotonic() >= self._due:
                self.save()

    def save(self) -> None:
        with self._lock:
            started = time.monotonic()
            for folder, seconds in self._unsaved.items():
                write_json(folder / SECONDS_FILE, {**recorded_seconds(folder), **seconds})
            self._unsaved.clear()
            self._due = started + _PAUSE * (time.monotonic() - started)
