"""Several runs of one model: the same name in several `live/` sets."""

from collections import defaultdict

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.discovery import AnyBenchmark
from pagelens.scoring.readers.result_sets import LIVE


def repeated_runs(benchmark: AnyBenchmark) -> dict[str, tuple[ModelId, ...]]:
    """By name, the models that ran more than once."""
    runs = defaultdict(list)
    for model in benchmark.models():
        if model.results.startswith(f"{LIVE}/"):
            runs[model.name].append(model)
    return {name: tuple(models) for name, models in runs.items() if len(models) > 1}
