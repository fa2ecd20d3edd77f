"""The terms that all runs share: what is asked for, the kinds of model, and the steps of the work."""

import sys
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from pagelens.runners.params import typed_params
from pagelens.runners.run import Run, by_folder
from pagelens.scoring.core.notes import InputError, counted, quoted
from pagelens.scoring.core.run_record import Model, Plan
from pagelens.scoring.readers.shapes import read_config

FEATURES = ".features"
"""The folder for vectors that a resumed run should not compute again."""


def _to_standard_error(text: str) -> None:
    print(text, file=sys.stderr)


def _refuse_to_pay(cost: str) -> None:
    raise InputError(f"{cost} Pass yes=True to agree, or dry_run=True to list them.")


@dataclass(frozen=True)
class Console:
    """How a run talks to its user."""

    say: Callable[[str], None] = print
    warn: Callable[[str], None] = _to_standard_error
    confirm: Callable[[str], None] = _refuse_to_pay
    """Gets a sentence on the paid calls, and raises unless the user agrees."""
    showing_progress: Callable[[], AbstractContextManager[None]] = nullcontext


@dataclass(frozen=True, kw_only=True)
class Order:
    """What the user asks for. The fields are the arguments of `run_models`."""

    folder: Path
    earlier: Run | None
    """The run to resume."""
    models: list[str] = field(default_factory=list)
    params: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    where: list[str] = field(default_factory=list)
    train_where: list[str] = field(default_factory=list)
    partitions: list[str] = field(default_factory=list)
    fine_tune: bool = False
    backbone: str | None = None
    note: str | None = None
    timeout: float | None = None

    def plan(self, make: Callable[[], Plan]) -> Plan:
        """A new plan, or that of the resumed run, which the options must not contradict."""
        plan = self.earlier.plan if self.earlier else make()
        narrows = any([self.documents, self.where, self.train_where, self.params, self.partitions])
        if self.earlier and (make().work != plan.work if self.models else narrows):
            raise InputError(
                "A resumed run keeps its own models and documents. "
                "Leave out --model, --param, --document, --partition, --where and --train-where."
            )
        stated = {"note": self.note, "timeout": self.timeout}
        return plan.model_copy(update={key: value for key, value in stated.items() if value is not None})


def refuse_options(kind: str, **given: object) -> None:
    """Raise `InputError` if one of these options was given, since it is not for this kind of run."""
    for option, value in given.items():
        if value:
            raise InputError(f"--{option.replace('_', '-')} does not apply to {kind}.")


class Family:
    """A kind of model. Splitters, image models and search models each add how one is loaded."""

    names: ClassVar[Sequence[str]] = ()
    """Its models' names, if they are fixed."""
    prefix: ClassVar[str] = ""
    """For models that are named `prefix:argument`."""
    choices: ClassVar[str]
    """How the message that lists what can be run describes it."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """The modules of the `models` extra that it imports."""
    parameters: ClassVar[Mapping[str, Any]] = {}
    """What `--param` may set, and the type of each."""

    def has(self, name: str) -> bool:
        prefix, _, argument = name.partition(":")
        return name in self.names or bool(prefix and argument and prefix == self.prefix)

    def plan(self, model: Model, order: Order) -> Model:
        """Add what the run's record must keep of a model. Raises `InputError` if it cannot be run so."""
        return model.model_copy(update={"params": typed_params(order.params, model.name, self.parameters)})

    def require_libraries(self, model: Model) -> None:
        if missing := [name for name in self.libraries if not find_spec(name)]:
            raise InputError(
                f"{model.name} needs {', '.join(missing)}. "
                "In the pagelens checkout, run: pip install -e '.[models]'"
            )


F = TypeVar("F", bound=Family)


def choices(families: Sequence[Family]) -> str:
    *others, last = (family.choices for family in families)
    return f"There are {', '.join(others)} and {last}."


def find_family(families: Sequence[F], name: str) -> F:
    for family in families:
        if family.has(name):
            return family
    raise InputError(f"There is no model {quoted(name)}. {choices(families)}")


def plan_models(families: Sequence[Family], order: Order) -> dict[str, Model]:
    """The models that are named, or else the config's, by the name of each one's folder."""
    stated = {name: name for name in order.models} or read_config(order.folder).models
    if not stated:
        raise InputError(f"Name a model with --model. {choices(families)}")
    return by_folder(
        (label, find_family(families, str(name)).plan(Model(name=str(name)), order))
        for label, name in stated.items()
    )


class Step(NamedTuple):
    """A part of the work that saves its own result. A `CallError` fails it alone."""

    label: str
    subject: str
    """What the model works on, to follow "failed on"."""
    do: Callable[[], None]
    is_paid: bool = False


class Work(ABC):
    """What a run does for one task. Making it plans the run, and writes nothing."""

    plan: Plan
    task: str
    """The title of the progress bar."""
    noun: str
    """What can fail without ending the run."""
    paid: Sequence[tuple[str, int]] = ()
    """The recipient and the pages of each call that will cost money."""

    @property
    def cost(self) -> str:
        """The paid calls, in words."""
        pages = defaultdict(list)
        for recipient, count in self.paid:
            pages[recipient].append(count)
        return ", and ".join(
            f"{counted(len(counts), 'paid call')} to {recipient}, on {counted(sum(counts), 'page')}"
            for recipient, counts in pages.items()
        )

    def stages(self, run: Run) -> Generator[tuple["Work", Run], None, None]:
        """The work to do in turn, each with the run that it is saved in. Only a sweep has several."""
        yield self, run

    @abstractmethod
    def describe(self) -> None:
        """For a dry run: say what would be done."""

    def loaded(self) -> AbstractContextManager[None]:
        """Load the models and read the keys, so that a run fails before it starts."""
        return nullcontext()

    @abstractmethod
    def steps(self, folder: Path) -> AbstractContextManager[list[Step]]:
        """What is still to do in the run's folder. The context ends when no step is under way."""

    def stop(self) -> None:  # noqa: B027 (only paid steps run in threads, and need to be told)
        """End every wait of a paid step."""

    @property
    def left_out(self) -> dict[str, str]:
        """For each page that the steps had to do without, the reason."""
        return {}
