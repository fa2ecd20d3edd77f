"""A run of splitters: its plan, from the options and the config, and a step for each call."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pagelens.runners.output import write_csv, write_json
from pagelens.runners.run import by_folder
from pagelens.runners.service import Journal
from pagelens.runners.splitting.calls import Call, pending_calls, result_names
from pagelens.runners.splitting.chat.family import Chat
from pagelens.runners.splitting.family import TIMEOUT_SECONDS, Family, Splitter, Workplace
from pagelens.runners.splitting.function import Function
from pagelens.runners.splitting.learned import Learned
from pagelens.runners.splitting.retab import Retab
from pagelens.runners.splitting.rules import SPLITTERS, Rules
from pagelens.runners.work import Console, Order, Step, Work, choices, refuse_options
from pagelens.scoring.base.selection import narrowed
from pagelens.scoring.core.config import CONFIG_FILE, Subdocument
from pagelens.scoring.core.display import aligned
from pagelens.scoring.core.notes import InputError, counted, examples, quoted
from pagelens.scoring.core.run_record import Model, Plan
from pagelens.scoring.readers.shapes import read_config
from pagelens.scoring.readers.splitting.drafts import DocumentNames, document_name
from pagelens.scoring.readers.splitting.results import recorded_seconds
from pagelens.scoring.readers.versions import SECONDS_FILE
from pagelens.scoring.splitting.benchmark import SplitBenchmark

RULES, RETAB, FUNCTION = Rules(), Retab(), Function()
FAMILIES: tuple[Family, ...] = (RULES, RETAB, Chat(), Learned(), FUNCTION)
_PAUSE = 20
"""Between two saves, this many times as long as the last one took."""


def family_named(name: str) -> Family:
    """The family of a model that is being planned. A user's own module keeps its name, even `learned`."""
    prefix, colon, _ = name.partition(":")
    for family in FAMILIES:
        if colon and prefix and prefix == family.prefix and not is_own_module(prefix):
            return family
    return family_of(Model(name=name))


def family_of(model: Model) -> Family:
    """The family of a planned model, which is the same from whichever folder the run is resumed."""
    if not model.family:
        return RULES if model.name in SPLITTERS else FUNCTION if ":" in model.name else RETAB
    for family in FAMILIES:
        if family.prefix == model.family:
            return family
    raise InputError(f"This version of pagelens cannot run {quoted(model.name)}.")


def is_own_module(name: str) -> bool:
    """Whether a module lies in the current folder, or is installed and is not OpenAI's library."""
    found = [PathFinder.find_spec(name, [str(Path.cwd())]), None if name == "openai" else find_spec(name)]
    return any(spec and spec.origin for spec in found)  # a folder without code has no origin


class SplitWork(Work):
    task, noun = "Splitting", "call"

    def __init__(self, benchmark: SplitBenchmark, order: Order, console: Console) -> None:
        refuse_options("splitters", fine_tune=order.fine_tune, partition=order.partitions)
        self.plan = order.plan(lambda: _plan(benchmark, order))
        self._benchmark, self._console = benchmark, console
        self._workplace = Workplace(benchmark, console.warn, self.plan.timeout or TIMEOUT_SECONDS)
        self._splitters: dict[str, Splitter] = {}
        self._timings = _Timings()
        folder = order.earlier.folder if order.earlier else order.folder / "results" / ".new"
        self._calls = pending_calls(benchmark, self.plan, folder)
        self._models = {call.label: call.model for call in self._calls}
        if order.earlier:
            self.plan.models = self.plan.models | {
                label: family_of(model).resumed(model, self._workplace)
                for label, model in self._models.items()
            }
        charged = [call for call in self._calls if _is_charged(call)]
        self.paid = [(family_of(c.model).recipient(c.model), c.document.page_count) for c in charged]
        for call in charged:
            if Journal(call.result).last_answer_was_lost:
                console.warn(
                    f"An answer for {call.label} on {call.document.name} was lost. "
                    "When that request is sent again, it may be billed twice."
                )

    def describe(self) -> None:
        for model in self._models.values():
            family_of(model).require_libraries(model)
            family_of(model).check(model, self._workplace)
        rows = [["model", "document", "paid", "pages"]]
        for call in self._calls:
            paid = "yes" if _is_charged(call) else "no"
            rows.append([call.label, call.document.name, paid, str(call.document.page_count)])
        for line in aligned(rows, 3):
            self._console.say(line)
        cost = self.cost or "0 paid calls"
        self._console.say(f"That is {counted(len(self._calls), 'call')}, with {cost}. Nothing was sent.")

    @contextmanager
    def loaded(self) -> Iterator[None]:
        with ExitStack() as stack:
            for label, model in self._models.items():
                family_of(model).require_libraries(model)
                self._splitters[label] = stack.enter_context(family_of(model).open(model, self._workplace))
            yield

    @contextmanager
    def steps(self, folder: Path) -> Iterator[list[Step]]:
        calls = pending_calls(self._benchmark, self.plan, folder)
        for results in {call.result.parent for call in calls}:
            _list_odd_names(self._benchmark, results)
        try:
            yield [
                Step(
                    call.label, call.document.name, partial(self._split, call), family_of(call.model).is_paid
                )
                for call in calls
            ]
        finally:
            self._timings.save()

    def stop(self) -> None:
        self._workplace.stop.set()

    def _split(self, call: Call) -> None:
        if (seconds := self._splitters[call.label](call)) is not None:
            self._timings.add(call, seconds)


def _plan(benchmark: SplitBenchmark, order: Order) -> Plan:
    config = read_config(benchmark.folder)  # a broken config must stop a paid run
    if not order.models and not config.models:
        raise InputError(
            f"Name a model with --model, or list some under `models` in {CONFIG_FILE}. {choices(FAMILIES)}",
            benchmark.folder,
        )
    types = config.subdocuments or [
        Subdocument(name=name, allow_multiple_instances=True) for name in sorted(benchmark.types)
    ]
    request: dict[str, Any] = {"subdocuments": [kind.model_dump() for kind in types]}
    request |= {"instructions": config.instructions} if config.instructions else {}

    def model(label: str) -> Model:
        stated = config.models.get(label, label)
        options = request | ({"model": stated} if isinstance(stated, str) else stated)
        name = str(options.pop("model", label))
        family = family_named(name)
        if family is FUNCTION and name not in order.models:
            raise InputError(f"A config cannot run code. To run {quoted(name)}, name it with --model.")
        if family is RETAB and label not in config.models and not label.startswith("retab-"):
            known = f" The config has {examples(config.models, 10)}." if config.models else ""
            raise InputError(f"There is no model {quoted(label)}. {choices(FAMILIES)}{known}")
        if order.train_where and not family.trains:
            raise InputError(f"{quoted(name)} is not trained on the benchmark. Leave out --train-where.")
        if order.timeout and family.trains:
            raise InputError(f"{quoted(name)} is trained without a time limit. Leave out --timeout.")
        return family.plan(Model(name=name, options=options, family=family.prefix), order)

    models = by_folder((label, model(label)) for label in order.models or config.models)
    return Plan(models=models, documents=_documents(benchmark, order))


def _documents(benchmark: SplitBenchmark, order: Order) -> list[str]:
    """The documents of the slice, or those that are named. None are listed if all are meant."""
    names = order.documents
    if order.where:
        part = narrowed(benchmark, tuple(order.where))
        if outside := [name for name in names if document_name(name) not in part.positions]:
            raise InputError(
                f"These are not among the documents where {part.narrowed_to}: {examples(outside)}."
            )
        names = names or list(part.positions)
    known = DocumentNames({document.name: document.file_name for document in benchmark.documents})
    if unclear := [name for name in names if len(known.fitting(name)) != 1]:
        raise InputError(
            f"No single document is called {quoted(unclear[0])}. There are {examples(benchmark.positions)}."
        )
    return [known.fitting(name).pop() for name in names]


def _is_charged(call: Call) -> bool:
    """Whether the call will cost money. A job that is only fetched again does not."""
    return family_of(call.model).is_paid and not Journal(call.result).job


def _list_odd_names(benchmark: SplitBenchmark, folder: Path) -> None:
    """List in `files.csv` the documents whose names are not valid file names."""
    names = result_names(benchmark, folder)
    if odd := [(file, name) for name, file in names.items() if file != f"{name}.json"]:
        write_csv(folder / "files.csv", ("file", "document"), odd)


class _Timings:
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
