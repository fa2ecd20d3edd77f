"""Making a run's calls: local ones in turn, and paid ones a few at a time."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path

from pagelens.media.sources import PictureError
from pagelens.runners.output import write_csv, write_json
from pagelens.runners.run import CallError
from pagelens.runners.service import StoppedError
from pagelens.runners.splitting.calls import Call, is_paid, result_names
from pagelens.runners.splitting.local import load_splitter, split_locally
from pagelens.runners.splitting.retab_api import RetabApi
from pagelens.runners.splitting.retab_job import split_with_retab
from pagelens.scoring.common.progress import advance
from pagelens.scoring.readers.splitting.results import SECONDS_FILE, recorded_seconds
from pagelens.scoring.splitting.records import SplitBenchmark


class Caller:
    """Makes the calls. It first checks the key and imports the functions, so that a run fails early."""

    def __init__(self, benchmark: SplitBenchmark, calls: Sequence[Call]) -> None:
        self.benchmark, self.failures = benchmark, 0
        self._stop, self._writing = threading.Event(), threading.Lock()
        models = {call.label: call.model for call in calls}
        self._api = RetabApi(self._stop) if any(map(is_paid, models.values())) else None
        self._splitters = {
            label: load_splitter(model) for label, model in models.items() if not is_paid(model)
        }

    def call(self, calls: Sequence[Call], at_once: int, tell: Callable[[str], None]) -> None:
        """Make the calls, and pass each failure to `tell`. A refused key or no credits raise `InputError`."""
        self._list_odd_names({call.result.parent for call in calls})
        done = 0

        def count(failure: str) -> None:
            nonlocal done
            done += 1
            if failure:
                self.failures += 1
                tell(failure)
            advance("Splitting", done, len(calls))

        advance("Splitting", 0, len(calls))
        for call in calls:
            if not is_paid(call.model):
                count(self._attempt(call))
        pool = ThreadPoolExecutor(at_once)
        try:
            paid = [pool.submit(self._attempt, call) for call in calls if is_paid(call.model)]
            for future in as_completed(paid):
                with suppress(StoppedError):  # the call that stopped the run raises too
                    count(future.result())
        finally:
            # Requests that are on their way are waited for, so that their jobs are written down.
            self._stop.set()
            pool.shutdown(cancel_futures=True)

    def _attempt(self, call: Call) -> str:
        """Make one call. Returns the reason if it failed."""
        folder, paid = self.benchmark.folder, is_paid(call.model)
        try:
            if paid and self._api:
                seconds = split_with_retab(call, self._api, folder)
            else:
                seconds = split_locally(call, self._splitters[call.label], folder)
        except (CallError, PictureError) as error:
            return f"{call.label} failed on {call.document.name}: {error}"
        if seconds is not None:
            with self._writing:
                recorded = {**recorded_seconds(call.result.parent), call.document.name: round(seconds, 4)}
                write_json(call.result.parent / SECONDS_FILE, recorded)
        return ""

    def _list_odd_names(self, folders: set[Path]) -> None:
        """List in `files.csv` the documents whose names are not valid file names."""
        for folder in folders:
            names = result_names(self.benchmark, folder)
            if odd := [(file, name) for name, file in names.items() if file != f"{name}.json"]:
                write_csv(folder / "files.csv", ("file", "document"), odd)
