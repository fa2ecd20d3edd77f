"""Each model's score against one setting, to see whether the ranking depends on it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.images import protocol
from pagelens.scoring.images.embeddings.search import PCA_SIZES, search_depth
from pagelens.scoring.images.records import Embeddings, serving
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.statistics.resampling import EQUAL_WITHIN

_THRESHOLDS = [step / 20 for step in range(6, 21)]
_DEPTHS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500)
_OPERATIONS_PER_SECOND = 4e10


@dataclass(frozen=True)
class Sweep:
    setting: str
    now: float
    metric: AnyMetric
    curves: dict[ModelId, dict[float, float]]
    """By model, its score at each value of the setting."""

    def leaders(self) -> dict[float, list[ModelId]]:
        """At each value, the best model with any that tie."""
        found = {}
        for at in next(iter(self.curves.values()), {}):
            least = max(curve[at] for curve in self.curves.values()) - EQUAL_WITHIN
            found[at] = [model for model, curve in self.curves.items() if curve[at] >= least]
        return found


@memoised
def against_iou(scores: Scores) -> Sweep:
    return _rescored(scores, "iou", _THRESHOLDS, scores.metric("typed_iou_f1"), scores.partitions[0])


@memoised
def against_tolerance(scores: Scores) -> Sweep:
    return _rescored(scores, "tolerance", range(6), scores.metric("boundary_f1"), scores.partitions[0])


@memoised
def against_pca(scores: ImageScores, partition: str) -> Sweep:
    """In one partition, since each size takes a search of its own. Size 0 is no reduction."""
    sizes = _pca_sizes(longest_embedding(scores, partition))
    return _rescored(scores, "pca", sizes, scores.retrieval_metric, partition)


def pca_sweep_seconds(scores: ImageScores, partition: str) -> float:
    """A rough estimate of how long `against_pca` takes on two cores, if no search is cached."""
    benchmark, operations = scores.benchmark, 0.0
    for model in scores.retrievers:
        if isinstance(saved := serving(benchmark.results[model].retrievals, partition), Embeddings):
            gallery, length = (
                len(protocol.gallery(benchmark, partition)) or len(saved.images),
                saved.vectors.shape[1],
            )
            queries = len(benchmark.relevance.queries(model.results, partition))
            smaller, larger = sorted((gallery, length))
            searched = sum(size or length for size in _pca_sizes(length))
            operations += smaller**2 * (2 * larger + 10 * smaller) + searched * queries * (gallery + 3000)
    return operations / _OPERATIONS_PER_SECOND


def _pca_sizes(length: int) -> list[int]:
    return [0, *(size for size in PCA_SIZES if size < length)]


def longest_embedding(scores: ImageScores, partition: str) -> int:
    saved = [serving(scores.benchmark.results[model].retrievals, partition) for model in scores.retrievers]
    return max((found.vectors.shape[1] for found in saved if isinstance(found, Embeddings)), default=0)


@memoised
def against_k(scores: ImageScores, partition: str) -> Sweep:
    """The score at each K in one partition, as deep as the neighbours that were found anyway."""
    task, metric = scores.searching, scores.retrieval_metric
    deepest = search_depth(scores.benchmark, partition, scores.settings.k)
    depths = sorted({k for k in _DEPTHS if k <= deepest} | {scores.settings.k})
    curves: dict[ModelId, dict[float, float]] = {}
    for model in scores.ranked(metric, partition):
        retrieval, curves[model] = task.retrieval_to(deepest, model, partition), {}
        for k in depths:
            if tally := task.count(metric, retrieval.top(k), partition):
                curves[model][k] = tally.value
    return Sweep("k", scores.settings.k, metric, curves)


def _rescored(
    scores: Scores, setting: str, values: Iterable[float], metric: AnyMetric, partition: str
) -> Sweep:
    now = getattr(scores.settings, setting)
    curves: dict[ModelId, dict[float, float]] = {}
    for at in sorted({*values, now}):
        rescored = scores.with_settings(replace(scores.settings, **{setting: at}))  # type: ignore[arg-type]
        for model in scores.ranked(metric, partition):
            if (value := rescored.value_in(model, metric, partition)) is not None:
                curves.setdefault(model, {})[at] = value
    return Sweep(setting, now, metric, curves)
