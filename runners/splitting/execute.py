"""Making a run's calls: local ones in turn, and paid ones a few at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pagelens.media.sources import PictureError
from pagelens.runners.libraries import require_libraries
from pagelens.runners.output import write_csv
from pagelens.runners.run import CallError
from pagelens.runners.service import StoppedError
from pagelens.runners.splitting.calls import Call, result_names
from pagelens.runners.splitting.families import family_of
from pagelens.runners.splitting.family import Family, Splitter, Workplace
from pagelens.runners.splitting.timings import Timings
from pagelens.scoring.core.progress import advance
from pagelens.scoring.core.run_record import Model

_SILENT_SECONDS = 1


def check_models(workplace: Workplace, models: Iterable[Model]) -> None:
    """For a dry run: raise `InputError` if a model could not be loaded."""
    for model in models:
        _installed_family(model).check(model, workplace)


@contextmanager
def loaded(workplace: Workplace, calls: Sequence[Call]) -> Iterator["Caller"]:
    """Load the models and read the keys that the calls need, so that a run fails before it starts."""
    models = {call.label: call.model for call in calls}
    with ExitStack() as stack:
        splitters = {
            label: stack.enter_context(_installed_family(model).open(model, workplace))
            for label, model in models.items()
        }
        yield Caller(workplace, splitters)


def _installed_family(model: Model) -> Family:
    family = family_of(model)
    require_libraries(model.name, family.libraries, family.extra)
    return family


class Caller:
    def __init__(self, workplace: Workplace, splitters: Mapping[str, Splitter]) -> None:
        self.benchmark, self.failures = workplace.benchmark, 0
        self._stop, self._tell, self._splitters = workplace.stop, workplace.tell, splitters
        self._timings = Timings()

    def call(self, calls: Sequence[Call], at_once: int) -> None:
        """Make the calls, and tell of each failure. A refused key or no credits raise `InputError`."""
        self._list_odd_names({call.result.parent for call in calls})
        done = 0

        def count(failure: str) -> None:
            nonlocal done
            done += 1
            if failure:
                self.failures += 1
                self._tell(failure)
            advance("Splitting", done, len(calls))

        advance("Splitting", 0, len(calls))
        pool, paid = ThreadPoolExecutor(at_once), list[Future[str]]()
        try:
            for call in calls:
                if not family_of(call.model).is_paid:
                    count(self._attempt(call))
            paid = [pool.submit(self._attempt, call) for call in calls if family_of(call.model).is_paid]
            for future in as_completed(paid):
                with suppress(StoppedError):  # the call that stopped the run raises too
                    count(future.result())
        finally:
            # Requests that are on their way are waited for, so that their jobs are written down.
            self._stop.set()
            if wait([future for future in paid if future.running()], _SILENT_SECONDS).not_done:
                self._tell("Waiting for the requests that are on their way, since they are paid for.")
            pool.shutdown(cancel_futures=True)
            self._timings.save()

    def _attempt(self, call: Call) -> str:
        """Make one call. Returns the reason if it failed."""
        try:
            seconds = self._splitters[call.label](call)
        except (CallError, PictureError) as error:
            return f"{call.label} failed on {call.document.name}: {error}"
        if seconds is not None:
            self._timings.add(call, seconds)
        return ""

    def _list_odd_names(self, folders: set[Path]) -> None:
        """List in `files.csv` the documents whose names are not valid file names."""
        for folder in folders:
            names = result_names(self.benchmark, folder)
            if odd := [(file, name) for name, file in names.items() if file != f"{name}.json"]:
                write_csv(folder / "files.csv", ("file", "document"), odd)
