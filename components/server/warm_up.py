"""What the first visitor would otherwise wait for, done while their browser starts."""

import importlib
import inspect
from contextlib import suppress
from dataclasses import replace

from pagelens.components.server.launch import launch
from pagelens.components.state.benchmarks import Loaded, served_folders
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.result_sets import Shown
from pagelens.views.elements.markup import compile_templates

_MOST_ITEMS = 20_000
"""A larger benchmark may take minutes to score, which a visitor should see the progress of."""


def warm_up() -> None:
    compile_templates()
    # Streamlit does both on its first page, and they are slow only once.
    importlib.import_module("PIL.Image")
    inspect.stack()
    with suppress(InputError):  # the page will say what is wrong
        _score_first_partition(next(iter(served_folders().values())).load(Shown()))


def _score_first_partition(loaded: Loaded) -> None:
    if len(loaded.benchmark.item_names) <= _MOST_ITEMS:
        scores = loaded.scores(tuple(loaded.benchmark.models()), replace(launch().settings, metric=None))
        for metric in scores.main_metrics():
            scores.ranked(metric, scores.first_partition)
