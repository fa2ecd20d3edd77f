"""Rankings from embeddings. The neighbours are cached by the vectors' content; scores never are."""

import numpy as np

from pagelens import storage
from pagelens.scoring.common.arrays import Floats, Ints
from pagelens.scoring.common.memo import memoised
from pagelens.scoring.images import protocol
from pagelens.scoring.images.neighbours import nearest
from pagelens.scoring.images.pca import prepared
from pagelens.scoring.images.records import Embeddings, ImageBenchmark, Rankings
from pagelens.scoring.settings import Settings

LARGE_GALLERY = 50_000
_CACHE_VERSION = "neighbours 1"


def search_depth(benchmark: ImageBenchmark, partition: str, k: int) -> int:
    """How many neighbours to keep. Where it is cheap, more than K, so that a larger K needs no search."""
    steps = (10, 50, 200) if len(protocol.gallery(benchmark, partition)) > LARGE_GALLERY else (50, 200)
    return next((step for step in steps if step >= k), k)


def search(benchmark: ImageBenchmark, embeddings: Embeddings, partition: str, settings: Settings) -> Rankings:
    reduces = 0 < settings.pca < embeddings.vectors.shape[1]
    depth = search_depth(benchmark, partition, settings.k)
    pca, normalise = (settings.pca, False) if reduces else (0, settings.normalise)
    return _search(benchmark.whole or benchmark, embeddings, partition, depth, pca, normalise)


@memoised
def _search(
    benchmark: ImageBenchmark, embeddings: Embeddings, partition: str, depth: int, pca: int, normalise: bool
) -> Rankings:
    row_of = np.full(len(benchmark.catalogue) + len(embeddings.unknown_ids), -1)
    row_of[embeddings.images] = np.arange(len(embeddings.images))
    if (judgements := benchmark.judgements) is not None:
        queries = judgements.queries
        only_queries = np.setdiff1d([*queries, *benchmark.catalogue.queries], judgements.result)
        gallery = np.setdiff1d(embeddings.images, only_queries)
    else:
        queries, gallery = protocol.tested(benchmark, partition), protocol.gallery(benchmark, partition)
    queries, gallery = queries[row_of[queries] >= 0], gallery[row_of[gallery] >= 0]
    if not len(queries) or not len(gallery):
        return Rankings.empty()

    # One more than the depth, since an image may find itself.
    rows, distances = _cached_neighbours(
        embeddings, row_of[gallery], row_of[queries], depth + 1, pca, normalise
    )
    first_result = np.arange(len(queries) + 1) * rows.shape[1]
    results = gallery[rows].ravel().astype(np.int32)
    return Rankings(queries, first_result, results, embeddings.unknown_ids, "distance", distances.ravel())


def _cached_neighbours(
    embeddings: Embeddings, gallery: Ints, queries: Ints, depth: int, pca: int, normalise: bool
) -> tuple[Ints, Floats]:
    options = f"{_CACHE_VERSION} {depth} {pca} {normalise}"
    key = storage.digest(options, _content_name(embeddings), gallery.tobytes(), queries.tobytes())
    stored = storage.cache().get("neighbours", key)
    if stored is None:
        sides = prepared(embeddings.vectors, gallery, queries, pca=pca, normalise=normalise)
        rows, distances = nearest(sides[0], sides[1], depth)
        stored = rows.astype("<i4").tobytes() + distances.astype("<f8").tobytes()
        storage.cache().put("neighbours", key, stored)
    count = len(stored) // 12
    rows = np.frombuffer(stored, "<i4", count).reshape(len(queries), -1)
    return rows, np.frombuffer(stored, "<f8", offset=4 * count)


@memoised
def _content_name(embeddings: Embeddings) -> str:
    vectors = np.ascontiguousarray(embeddings.vectors)
    return storage.digest(f"{vectors.dtype.str} {vectors.shape}", vectors.view(np.uint8).data)
