"""Splitters that are Python functions. The user's own is named as `package.module:function`."""

import inspect
import pkgutil
import sys
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pagelens.runners.code_version import code_version
from pagelens.runners.params import json_params
from pagelens.runners.run import CallError
from pagelens.runners.splitting.calls import Call, as_output, local_pdf
from pagelens.runners.splitting.family import TIMEOUT_SECONDS, Family, Splitter, Workplace
from pagelens.runners.work import Order
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.run_record import Model
from pagelens.workers import CrashError, Worker

Loader = Callable[[], Callable[[Path], Any]]
"""Returns the function that splits a PDF, or raises `CallError`. It must be possible to pickle it."""


class Isolated(Family):
    """A splitter in a process of its own, so that a crash or a hang costs only one document."""

    @abstractmethod
    def loader(self, model: Model) -> Loader: ...

    @contextmanager
    def open(self, model: Model, workplace: Workplace) -> Iterator[Splitter]:
        load = partial(_load_in_worker, self.loader(model))
        with closing(Worker(load, max(workplace.timeout, TIMEOUT_SECONDS), CallError)) as worker:
            _wait_until_loaded(worker)
            yield partial(_split, worker, workplace)


def _wait_until_loaded(worker: Worker) -> None:
    try:
        worker.wait_until_ready()
    except CallError as error:
        raise InputError(str(error)) from error
    except (CrashError, TimeoutError) as error:
        raise InputError(f"The model cannot be loaded. {_fate(error)}") from error


def _split(worker: Worker, workplace: Workplace, call: Call) -> float:
    pdf = local_pdf(workplace.benchmark.folder, call.document)
    _wait_until_loaded(worker)  # after a crash it loads again, and a failure of that ends the run
    try:
        output, seconds = worker.call(pdf, seconds=workplace.timeout)
    except (CrashError, TimeoutError) as error:
        raise CallError(_fate(error)) from error
    call.save(output=output)
    return float(seconds)


def _fate(error: CrashError | TimeoutError) -> str:
    if isinstance(error, CrashError):
        return f"Its process crashed, {error}."
    return f"It gave no answer in {error}. --timeout allows more."


def _load_in_worker(load: Loader) -> Callable[[Path], tuple[list[dict[str, Any]], float]]:
    split = load()

    def timed(pdf: Path) -> tuple[list[dict[str, Any]], float]:
        started = time.perf_counter()
        try:
            answer = split(pdf)
            entries = list(answer["output"] if isinstance(answer, Mapping) else answer)
            seconds = time.perf_counter() - started
            return as_output(entries), seconds
        except CallError:
            raise
        except (Exception, SystemExit) as error:
            raise CallError(f"{type(error).__name__}: {error}") from error

    return timed


class Function(Isolated):
    choices = "package.module:function"

    def plan(self, model: Model, order: Order) -> Model:
        params = json_params(order.params)
        return Model(name=model.name, options=model.options, params=params, code=code_version(model.name))

    def resumed(self, model: Model, workplace: Workplace) -> Model:
        if model.code is None or model.code.digest in (None, code_version(model.name).digest):
            return model
        workplace.tell(f"{model.name} has changed since the run began, so the run mixes two versions of it.")
        mixed = model.code.model_copy(update={"digest": None, "has_uncommitted_changes": True})
        return model.model_copy(update={"code": mixed})

    def loader(self, model: Model) -> Loader:
        return partial(_imported, model.name, model.params, [*sys.path, str(Path.cwd())])


def _imported(name: str, params: Mapping[str, Any], path: list[str]) -> Callable[[Path], Any]:
    sys.path[:] = path
    try:
        function = pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:  # importing runs the user's code
        raise CallError(
            f"{quoted(name)} cannot be imported ({type(error).__name__}: {error}). "
            "Give package.module:function, installed or in the current folder."
        ) from error
    if not callable(function):
        raise CallError(f"{quoted(name)} is no function.")
    try:
        inspect.signature(function, follow_wrapped=False).bind(Path(), **params)
    except ValueError:  # a compiled function may have no signature
        pass
    except TypeError as error:
        raise CallError(
            f"{quoted(name)} cannot be called: {error}. It gets the PDF's path, and each --param by name."
        ) from error
    return partial(function, **params)
