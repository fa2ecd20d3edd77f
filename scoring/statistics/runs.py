"""Several runs of one model: the same name in several `live/` sets."""

from collections import defaultdict

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.common.arrays import Ints
from pagelens.scoring.discovery import AnyBenchmark, AnyScores
from pagelens.scoring.readers.result_sets import LIVE


def repeated_runs(benchmark: AnyBenchmark) -> dict[str, tuple[ModelId, ...]]:
    """By name, the models that ran more than once."""
    runs = defaultdict(list)
    for model in benchmark.models():
        if model.results.startswith(f"{LIVE}/"):
            runs[model.name].append(model)
    return {name: tuple(models) for name, models in runs.items() if len(models) > 1}


def changing_items(runs: AnyScores, partition: str) -> Ints:
    return runs.changing_items(partition)
