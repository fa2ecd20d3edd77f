"""Rankings that were saved with fewer results than are scored."""

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.images import protocol
from pagelens.scoring.images.records import ImageRecords, Rankings, serving


def saved_depth(benchmark: ImageRecords, model: ModelId, partition: str, k: int) -> int:
    """`k`, unless the model saved fewer results for most queries although there were more to return."""
    saved = serving(benchmark.results[model].retrievals, partition)
    if not isinstance(saved, Rankings):
        return k
    relevance = protocol.relevance(benchmark)
    rankings = relevance.scored(saved)
    lengths = np.diff(rankings.first_result)
    asked = np.isin(rankings.queries, relevance.queries(model.results, partition)) & (lengths > 0)
    if not asked.any() or np.median(lengths[asked]) >= k:
        return k
    whole = lengths >= relevance.searched_counts(partition, rankings)
    depths = np.sort(np.where(whole, k, np.minimum(lengths, k))[asked])
    depth = int(depths[len(depths) // 2])
    # Lists of all lengths, up to K, come from a search that returns only matches, as BM25 does. None was cut.
    was_cut = lengths[asked].max() < k or (depths == depth).mean() > 0.5
    return depth if was_cut else k
