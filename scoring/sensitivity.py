"""Each model's score against one setting, to see whether the ranking depends on it."""

from statistics import median

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.images.search import search_depth
from pagelens.scoring.memo import memoised
from pagelens.scoring.metric import Tally

Curves = dict[ModelId, dict[float, float]]

_DEPTHS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500)


@memoised
def against_k(scores: ImageScores) -> Curves:
    """mAP at each K, as deep as the neighbours that were found anyway."""
    deepest = min(search_depth(scores.benchmark, name, scores.settings.k) for name in scores.partitions)
    depths = sorted({k for k in _DEPTHS if k <= deepest} | {scores.settings.k})
    curves: Curves = {}
    for model in scores.ranked(scores.metric("map")):
        found: dict[float, list[float]] = {k: [] for k in depths}
        for partition in scores.values(model, scores.metric("map")):
            retrieval = scores.retrieval_to(deepest, model, partition)
            for k in depths:
                tally = Tally.averaged(retrieval.queries, retrieval.average_precision(scores.settings.ap, k))
                found[k].append(scores.scored_queries(tally, partition).value)
        curves[model] = {k: median(values) for k, values in found.items()}
    return curves
