"""Splitters that are Python functions. The user's own is named as `package.module:function`."""

import inspect
import pkgutil
import re
import subprocess
import sys
import time
import traceback
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pagelens.runners.params import json_params
from pagelens.runners.run import CallError
from pagelens.runners.splitting.calls import Call, as_output, local_pdf
from pagelens.runners.splitting.family import TIMEOUT_SECONDS, Family, Splitter, Workplace
from pagelens.runners.work import Order
from pagelens.scoring.core.display import printable
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.own_code import own_traceback
from pagelens.scoring.core.run_record import Code, Model
from pagelens.storage import digest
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
    split, crashes = load(), set[tuple[object, ...]]()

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
            # The same crash on a hundred documents needs one traceback.
            lines = tuple((frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__))
            if lines not in crashes:
                crashes.add(lines)
                _print_traceback(error)
            raise CallError(f"{type(error).__name__}: {error}") from error

    return timed


def _print_traceback(error: BaseException) -> None:
    """The worker shares its standard error with the command."""
    for line in own_traceback(error).splitlines():
        print(printable(line), file=sys.stderr, flush=True)


class Function(Isolated):
    choices = "package.module:function"

    def plan(self, model: Model, order: Order) -> Model:
        params = json_params(order.params)
        return Model(name=model.name, options=model.options, params=params, code=_code_version(model.name))

    def resumed(self, model: Model, workplace: Workplace) -> Model:
        if model.code is None or model.code.digest in (None, _code_version(model.name).digest):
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
        _print_traceback(error)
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


def _code_version(function: str) -> Code:
    """The version of the source of `package.module:function`. The code is not imported for this."""
    if not (sources := _sources(re.split("[.:]", function)[0])):
        return Code()
    contents = [path.read_bytes() for path in sources]
    folder, name = sources[0].parent, sources[0].name
    commit = _git(folder, "rev-parse", "--verify", "HEAD")
    if commit is None or _git(folder, "check-ignore", "--", name) is not None:  # as a virtual environment is
        return Code(digest=digest(*contents))
    changes = _git(folder, "diff", "--no-ext-diff", "HEAD") or b""
    is_untracked = _git(folder, "ls-files", "--error-unmatch", "--", name) is None
    return Code(
        digest=digest(commit, changes, *contents),
        commit=commit.decode().strip(),
        has_uncommitted_changes=bool(changes) or is_untracked,
    )


def _sources(top_level: str) -> list[Path]:
    """The files of a package, or a single module and then those beside it, which it may import."""
    if not top_level.isidentifier() or top_level == "__main__":
        return []
    spec = find_spec(top_level) or PathFinder.find_spec(top_level, [*sys.path, str(Path.cwd())])
    if spec and spec.submodule_search_locations:
        found = [
            path for folder in spec.submodule_search_locations for path in sorted(Path(folder).rglob("*.py"))
        ]
    elif spec and spec.has_location and spec.origin:
        found = [Path(spec.origin), *sorted(Path(spec.origin).parent.glob("*.py"))]
    else:
        return []
    return [path for path in found if path.is_file()]


def _git(folder: Path, *arguments: str) -> bytes | None:
    """A command's output, or None if it fails or Git is not installed."""
    try:
        return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
