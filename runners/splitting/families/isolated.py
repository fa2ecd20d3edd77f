"""What rules and the user's functions share: they run in a `Worker`."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager

from pagelens.runners.splitting.calls import Call
from pagelens.runners.splitting.families.worker import Loader, Worker
from pagelens.runners.splitting.family import TIMEOUT_SECONDS, Family, Splitter, Workplace
from pagelens.runners.splitting.local import local_pdf, save_answer
from pagelens.scoring.core.run_record import Model


class Isolated(Family):
    @abstractmethod
    def loader(self, model: Model) -> Loader: ...

    @contextmanager
    def open(self, model: Model, workplace: Workplace) -> Iterator[Splitter]:
        timeout = workplace.timeout
        with closing(Worker(self.loader(model), timeout, max(timeout, TIMEOUT_SECONDS))) as worker:

            def split(call: Call) -> float:
                output, seconds = worker.split(local_pdf(workplace.benchmark.folder, call.document))
                save_answer(call, output)
                return seconds

            yield split
