"""Who is tested, who queries, and what may be retrieved."""

from functools import reduce

import numpy as np

from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.images.records import Embeddings, ImageRecords, Rankings, serving

PARTITION_COLUMN = "partition:"
"""With a name after it, the header of a column of roles in a table of labels."""


def tested(benchmark: ImageRecords, partition: str) -> Ints:
    """The test images. Without partitions, every labelled image is one."""
    if benchmark.partitions:
        return benchmark.partitions[partition].test
    return np.flatnonzero((benchmark.catalogue.labels >= 0) & benchmark.in_slice)


def gallery(benchmark: ImageRecords, partition: str) -> Ints:
    """What a query searches: the training images, or without partitions all the others."""
    whole = benchmark.whole or benchmark
    return whole.partitions[partition].train if whole.partitions else tested(whole, partition)


@memoised
def queries(benchmark: ImageRecords, result_set: str, partition: str) -> Ints:
    """The queries that the models of a set are scored on."""
    if benchmark.judgements is not None:
        return benchmark.judgements.queries
    if benchmark.partitions:
        return benchmark.partitions[partition].test
    saved = [
        serving(results.retrievals, partition)
        for model, results in benchmark.results.items()
        if model.results == result_set
    ]
    asked = [rankings.queries for rankings in saved if isinstance(rankings, Rankings)]
    if not asked or any(isinstance(retrieval, Embeddings) for retrieval in saved):
        return tested(benchmark, partition)
    return np.intersect1d(reduce(np.union1d, asked), tested(benchmark, partition))
