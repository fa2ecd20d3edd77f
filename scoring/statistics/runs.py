"""Repeats: runs of one setup, whose differences can only be noise."""

import json
from collections import defaultdict
from collections.abc import Iterable

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.discovery import AnyBenchmark


def run_models(benchmark: AnyBenchmark) -> list[ModelId]:
    """The models of every run, oldest first."""
    return [model for model in benchmark.models() if model.results in benchmark.runs]


def setup_of(benchmark: AnyBenchmark, model: ModelId) -> str | None:
    """A text that is equal for runs with the same model, options, parameters and code.

    It is None where the record cannot vouch for that: a set has no record, or nothing pins the user's code.
    """
    stated = benchmark.runs[model.results].models.get(model.name)
    if stated is None or (stated.is_function and not (stated.code and stated.code.digest)):
        return None
    return json.dumps([model.name, stated.model_dump(mode="json")], sort_keys=True)


def by_setup(benchmark: AnyBenchmark, models: Iterable[ModelId]) -> list[tuple[ModelId, ...]]:
    """The groups of two or more of these runs that share a setup."""
    groups = defaultdict(list)
    for model in models:
        if (setup := setup_of(benchmark, model)) is not None:
            groups[setup].append(model)
    return [tuple(group) for group in groups.values() if len(group) > 1]
