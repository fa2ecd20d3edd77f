"""What the first visitor would otherwise wait for, done while their browser starts."""

import importlib
import inspect
from contextlib import suppress

from pagelens.components.state.benchmarks import served_folders
from pagelens.scoring.notes import InputError
from pagelens.scoring.readers.result_sets import Shown
from pagelens.views.elements.markup import compile_templates


def warm_up() -> None:
    with suppress(InputError):  # the page will say what is wrong
        next(iter(served_folders().values())).load(Shown())
    compile_templates()
    # Streamlit does both on its first page, and they are slow only once.
    importlib.import_module("PIL.Image")
    inspect.stack()
