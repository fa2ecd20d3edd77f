"""Several runs of one model: the same name in several `live/` sets."""

from collections import defaultdict

import numpy as np

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.common.arrays import Ints
from pagelens.scoring.common.memo import memoised
from pagelens.scoring.discovery import AnyBenchmark, AnyScores
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.scores import ImageScores, is_classification
from pagelens.scoring.readers.result_sets import LIVE
from pagelens.scoring.splitting.scores import SplitScores


def repeated_runs(benchmark: AnyBenchmark) -> dict[str, tuple[ModelId, ...]]:
    """By name, the models that ran more than once."""
    runs = defaultdict(list)
    for model in benchmark.models():
        if model.results.startswith(f"{LIVE}/"):
            runs[model.name].append(model)
    return {name: tuple(models) for name, models in runs.items() if len(models) > 1}


@memoised
def changing_items(runs: AnyScores, partition: str) -> Ints:
    """The scored items whose answer is not the same in every run, even where their score is."""
    if isinstance(runs, SplitScores):
        return np.array([item for item in runs.documents if _split_changes(runs, item)], dtype=int)
    tallies = [runs.tally(model, runs.ranking_metric, partition) for model in runs.ranked()]
    if not any(tallies):
        return np.zeros(0, dtype=int)
    items = np.unique(np.concatenate([tally.items for tally in tallies if tally]))
    answers = np.array([_image_answers(runs, model, partition, items) for model in runs.ranked()])
    return np.extract((answers != answers[0]).any(axis=(0, 2)), items)


def _split_changes(runs: SplitScores, document: int) -> bool:
    splits = [
        runs.benchmark.results[model].predictions.get(runs.item_name(document)) for model in runs.models
    ]
    return len({split and frozenset(segment[:2] for segment in split) for split in splits}) > 1


def _image_answers(runs: ImageScores, model: ModelId, partition: str, items: Ints) -> Ints:
    """A row for each item: its predicted class, or its top K."""
    if is_classification(runs.ranking_metric):
        answers = runs.classification(model, partition)
        answered, given = answers.images, answers.predicted[:, None]
    else:
        retrieval = runs.retrieval(model, partition)
        answered, given = retrieval.queries, retrieval.results
    rows = np.full((len(items), given.shape[1]), NOTHING)
    rows[np.isin(items, answered)] = given[np.isin(answered, items)]
    return rows
