"""The user's own function, named as `package.module:function`."""

import pkgutil
import sys
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from pagelens.runners.run import Model
from pagelens.runners.splitting.family import Family, Splitter, Workplace
from pagelens.runners.splitting.local import in_this_process
from pagelens.scoring.notes import InputError, quoted


class Function(Family):
    choices = "package.module:function"

    def open(self, model: Model, workplace: Workplace) -> AbstractContextManager[Splitter]:
        sys.path.append(str(Path.cwd()))
        try:
            function = pkgutil.resolve_name(model.name)
        except Exception as error:  # importing runs the user's code
            raise InputError(
                f"{quoted(model.name)} cannot be imported ({type(error).__name__}: {error}). "
                "Give package.module:function, installed or in the current folder."
            ) from error
        if not callable(function):
            raise InputError(f"{quoted(model.name)} is no function.")
        return nullcontext(in_this_process(function, workplace.benchmark.folder))


def is_own_module(name: str, libraries: Collection[str]) -> bool:
    """Whether a module lies in the current folder, or is installed and is none of these libraries."""
    found = [PathFinder.find_spec(name, [str(Path.cwd())]), None if name in libraries else find_spec(name)]
    return any(spec and spec.origin for spec in found)  # a folder without code has no origin
