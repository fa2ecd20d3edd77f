"""What a model is called on screen, and which models a typed name stands for."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

LIVE = "live"
"""The folder under `results/` that holds the runs."""

_LONG_NAME = 30
_BY_THE_TIME = re.compile(r"\d{8}-\d{6}")


class ModelId(NamedTuple):
    """A model within a result set. `results` is the name of the set.

    >>> str(ModelId("imported", "baseline"))
    'imported/baseline'
    """

    results: str
    name: str

    def __str__(self) -> str:
        return f"{self.results}/{self.name}"


def folder_name(model: str) -> str:
    return model.replace("/", "-").replace(":", "-").replace("\\", "-")


def run_name(model: ModelId) -> str:
    """The name of a model's run, or of its set if it was saved from elsewhere."""
    return model.results.removeprefix(f"{LIVE}/")


def short_names(models: Collection[ModelId], given: Mapping[str, str]) -> dict[ModelId, str]:
    """Each model's name in `given`, or else the first that is unique of its own, its run's, and both.

    A long name, such as a sweep's, gives way to a shorter one that the user gave its run.
    """
    own = {model: _given_name(model, given) for model in models}
    named, in_run = Counter(own.values()), Counter(map(run_name, models))
    taken = named + Counter(model.name for model in models)

    def short(model: ModelId) -> str:
        run = run_name(model)
        if name := own[model]:
            return name if named[name] == 1 else f"{name} ({run})"
        is_runs_name = run != model.results and in_run[run] == 1 and run not in taken
        is_shorter = len(model.name) > max(_LONG_NAME, len(run)) and not _BY_THE_TIME.match(run)
        if taken[model.name] == 1 and not (is_runs_name and is_shorter):
            return model.name
        return run if is_runs_name else f"{model.name} ({run})"

    names = {model: short(model) for model in models}
    counts = Counter(names.values())
    return {model: name if counts[name] == 1 else str(model) for model, name in names.items()}


def called(name: str, models: Collection[ModelId], short: Mapping[ModelId, str]) -> list[ModelId]:
    """The models that a name stands for, by the most exact form of a name that fits any."""
    forms = (
        [model for model in models if str(model) == name],
        [model for model in models if short.get(model) == name],
        [model for model in models if folder_name(model.name) == folder_name(name)],
        [model for model in models if name in _keys(model)],
    )
    return next(filter(None, forms), [])


def _keys(model: ModelId) -> tuple[str, ...]:
    """The forms of a name that do not depend on other models, the most exact first."""
    run = run_name(model)
    return str(model), f"{run}/{model.name}", f"{model.name} ({run})", model.results, run, model.name


def _given_name(model: ModelId, given: Mapping[str, str]) -> str:
    by_key = {folder_name(key): name for key, name in given.items()} | dict(given)
    return " ".join(next((by_key[key] for key in _keys(model) if key in by_key), "").split())
