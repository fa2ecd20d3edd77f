"""The user's own function, named as `package.module:function`."""

import inspect
import pkgutil
import sys
from collections.abc import Callable, Collection, Mapping
from functools import partial
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pagelens.runners.code_version import code_version
from pagelens.runners.params import json_params
from pagelens.runners.splitting.families.isolated import Isolated
from pagelens.runners.splitting.families.worker import Loader
from pagelens.runners.splitting.family import Workplace
from pagelens.runners.work import Order
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.run_record import Model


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
        return partial(_imported, model.name, model.params)


def _imported(name: str, params: Mapping[str, Any]) -> Callable[[Path], Any]:
    sys.path.append(str(Path.cwd()))
    try:
        function = pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:  # importing runs the user's code
        raise InputError(
            f"{quoted(name)} cannot be imported ({type(error).__name__}: {error}). "
            "Give package.module:function, installed or in the current folder."
        ) from error
    if not callable(function):
        raise InputError(f"{quoted(name)} is no function.")
    try:
        inspect.signature(function, follow_wrapped=False).bind(Path(), **params)
    except ValueError:  # a compiled function may have no signature
        pass
    except TypeError as error:
        raise InputError(
            f"{quoted(name)} cannot be called: {error}. It gets the PDF's path, and each --param by name."
        ) from error
    return partial(function, **params)


def is_own_module(name: str, libraries: Collection[str]) -> bool:
    """Whether a module lies in the current folder, or is installed and is none of these libraries."""
    found = [PathFinder.find_spec(name, [str(Path.cwd())]), None if name in libraries else find_spec(name)]
    return any(spec and spec.origin for spec in found)  # a folder without code has no origin
