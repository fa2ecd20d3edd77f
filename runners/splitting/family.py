"""What a run needs to know of a kind of splitter. A new kind is a subclass, listed in `families`."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, ClassVar

from pagelens.runners.params import typed_params
from pagelens.runners.splitting.calls import Call
from pagelens.scoring.core.run_record import Model
from pagelens.scoring.splitting.benchmark import SplitBenchmark

Splitter = Callable[[Call], float | None]
"""Saves the answer to a call in `call.result`, and returns the seconds that it took, if they are known.

A `CallError` fails that document alone. An `InputError` ends the run.
"""

TIMEOUT_SECONDS = 1800


@dataclass(frozen=True)
class Wish:
    """A model as the command and the config ask for it."""

    benchmark: SplitBenchmark
    name: str
    options: dict[str, Any]
    """The config's `subdocuments` and `instructions`, and the other keys of the model's entry there."""
    params: Sequence[str] = ()
    """Each written KEY=VALUE."""
    train_where: Sequence[str] = ()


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


class Family(ABC):
    choices: ClassVar[str]
    """Its models' names, for the message that lists what can be run."""
    prefix: ClassVar[str] = ""
    """For models that are named `prefix:argument`."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """The optional modules that it imports."""
    extra: ClassVar[str] = "models"
    """The extra of pagelens that installs them."""
    parameters: ClassVar[Mapping[str, Any]] = {}
    """What `--param` may set, and the type of each."""
    trains: ClassVar[bool] = False
    """Whether it takes `--train-where`. Training has no time limit, so it then takes no `--timeout`."""
    is_paid: ClassVar[bool] = False
    """Paid calls are confirmed first, and several run at a time, in threads."""

    def plan(self, wish: Wish) -> Model:
        """The model as the run's record keeps it. Raises `InputError` for a wish that cannot be met."""
        params = typed_params(wish.params, wish.name, self.parameters)
        return Model(name=wish.name, options=wish.options, params=params)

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

    def is_charged(self, call: Call) -> bool:
        """Whether the call will cost money. A job that is only fetched again does not."""
        return self.is_paid

    def warning(self, call: Call) -> str:
        """What the user should know before agreeing to a charged call."""
        return ""
