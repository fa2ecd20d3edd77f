"""What a run needs to know of a kind of splitter. A new kind is a subclass, listed in `work.FAMILIES`."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import ClassVar

from pagelens.runners import work
from pagelens.runners.splitting.calls import Call
from pagelens.scoring.core.run_record import Model
from pagelens.scoring.splitting.benchmark import SplitBenchmark

Splitter = Callable[[Call], float | None]
"""Saves the answer to a call in `call.result`, and returns the seconds that it took, if they are known.

A `CallError` fails that document alone. An `InputError` ends the run.
"""

TIMEOUT_SECONDS = 1800


@dataclass(frozen=True)
class Workplace:
    """What the splitters of one run share."""

    benchmark: SplitBenchmark
    """All of it, even if the run is for some documents."""
    tell: Callable[[str], None]
    """Shows the user a warning."""
    timeout: float = TIMEOUT_SECONDS
    """The seconds that a model gets for one answer."""
    stop: threading.Event = field(default_factory=threading.Event)
    """Set when the run ends. Every wait of a paid call must end with it."""


class Family(work.Family, ABC):
    """A model's `options` are the config's `subdocuments` and `instructions`, and its own entry there."""

    trains: ClassVar[bool] = False
    """Whether it takes `--train-where`. Training has no time limit, so it then takes no `--timeout`."""
    is_paid: ClassVar[bool] = False
    """Paid calls are confirmed first, and several run at a time, in threads."""

    def check(self, model: Model, workplace: Workplace) -> None:
        """For a dry run: raise `InputError` if the model could not be loaded. A paid model needs no key."""
        if not self.is_paid:
            with self.open(model, workplace):
                pass

    @abstractmethod
    def open(self, model: Model, workplace: Workplace) -> AbstractContextManager[Splitter]:
        """Load the model or read the key, before the run starts. Training waits for the first call."""

    def resumed(self, model: Model, workplace: Workplace) -> Model:
        """The model's record, once a run that began earlier does more work with it."""
        return model

    def recipient(self, model: Model) -> str:
        """Where a paid model's pages are sent, to follow "3 paid calls to"."""
        return model.name
