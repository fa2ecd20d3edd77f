"""A user's own code: the metrics of a module, and what is shown when such code crashes."""

import importlib
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from pagelens.scoring.core.metric import AnyMetric, Metric
from pagelens.scoring.core.notes import InputError, quoted

_PACKAGE = Path(__file__).parents[2]


class CrashedCodeError(Exception):
    """A user's code raised an exception. It is no `InputError`, so that nothing turns it into a note."""

    def __init__(self, what: str, error: BaseException) -> None:
        super().__init__(f"{what} crashed.")
        self.traceback = own_traceback(error) or repr(error)


def own_traceback(error: BaseException) -> str:
    """The traceback without the frames of pagelens and of the import system that led to the user's code.

    It is empty if no other code was reached.
    """
    found = traceback.TracebackException.from_exception(error)
    while found.stack and _is_caller(Path(found.stack[0].filename)):
        del found.stack[0]
    return "".join(found.format()).rstrip() if found.stack or isinstance(error, SyntaxError) else ""


def _is_caller(file: Path) -> bool:
    is_ours = any(file.is_relative_to(_PACKAGE / layer) for layer in ("scoring", "runners"))
    return is_ours or file.name.startswith("<frozen") or "importlib" in file.parts or file.stem == "pkgutil"


@cache
def metrics_in(name: str) -> tuple[AnyMetric, ...]:
    """The metrics that a module holds in its variables, alone or in a list, tuple or dict."""
    found: list[AnyMetric] = []
    for value in vars(_imported(name)).values():
        members = list(value.values()) if isinstance(value, dict) else value
        found += [
            m for m in (members if isinstance(members, list | tuple) else [value]) if isinstance(m, Metric)
        ]
    if not found:
        raise InputError(
            f"The module {quoted(name)} has no Metric. Give each a name, as in `cost = scoring.Metric(...)`."
        )
    return tuple(map(_guarded, dict.fromkeys(found)))


def _imported(given: str) -> ModuleType:
    name = ".".join(Path(given.removesuffix(".py")).parts)
    missing = InputError(
        f"There is no module {quoted(given)}. Name one that is installed or in the current folder, "
        "such as our_metrics for our_metrics.py."
    )
    if not all(name.split(".")):
        raise missing
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:  # importing runs the user's code
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise missing from error
        raise CrashedCodeError(f"The module {quoted(given)}", error) from error


@cache
def _guarded(metric: AnyMetric) -> AnyMetric:
    def guard(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def call(evidence: Any) -> Any:
            try:
                return function(evidence)
            except (Exception, SystemExit) as error:
                raise CrashedCodeError(f"The metric {quoted(metric.key)}", error) from error

        return call

    return replace(metric, tally=guard(metric.tally), applies=metric.applies and guard(metric.applies))
