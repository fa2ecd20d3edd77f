"""Rankings from embeddings. The neighbours are cached by the vectors' content; scores never are."""

from typing import NamedTuple

import numpy as np

from pagelens import storage
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.limits import MAX_K, MB
from pagelens.scoring.core.memo import Bounded, memoised
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.images import protocol
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.embeddings.neighbours import nearest
from pagelens.scoring.images.embeddings.pca import Pca, Transform, prepared, unit_length
from pagelens.scoring.images.records import Embeddings, Rankings

LARGE_GALLERY = 50_000
PCA_SIZES = (8, 16, 32, 64, 128, 256)
"""One fit serves all of these."""
_DEPTHS = (10, 50, 200, MAX_K)
_CACHE_VERSION = "neighbours 2"


class _Found(NamedTuple):
    depth: int
    rankings: Rankings


_NEIGHBOURS = Bounded[_Found]("neighbours", 128 * MB, lambda found: 12 * len(found.rankings.results))
_FITS = Bounded[tuple[int, Pca]]("PCA", 32 * MB, lambda fitted: fitted[1].axes.nbytes)


def search_depth(benchmark: ImageBenchmark, partition: str, k: int) -> int:
    """How many neighbours to keep. Where it is cheap, more than K, so that a larger K needs no search."""
    steps = _DEPTHS if len(protocol.gallery(benchmark, partition)) > LARGE_GALLERY else _DEPTHS[1:]
    return next(step for step in steps if step >= k)


def search(benchmark: ImageBenchmark, embeddings: Embeddings, partition: str, settings: Settings) -> Rankings:
    """At least K neighbours of each query. A deeper search that was done earlier serves too."""
    reduces = 0 < settings.pca < embeddings.vectors.shape[1]
    whole, depth = benchmark.whole or benchmark, search_depth(benchmark, partition, settings.k)
    pca, normalise = (settings.pca, False) if reduces else (0, settings.normalise)
    return _NEIGHBOURS.get(
        whole,
        (embeddings, partition, pca, normalise),
        lambda: _search(whole, embeddings, partition, depth, pca, normalise),
        lambda found: found.depth >= depth,
    ).rankings


def _search(
    benchmark: ImageBenchmark, embeddings: Embeddings, partition: str, depth: int, pca: int, normalise: bool
) -> _Found:
    row_of = np.full(len(benchmark.catalogue) + len(embeddings.unknown_ids), -1)
    row_of[embeddings.images] = np.arange(len(embeddings.images))
    queries, gallery = benchmark.relevance.sides(embeddings, partition)
    queries, gallery = queries[row_of[queries] >= 0], gallery[row_of[gallery] >= 0]
    if not len(queries) or not len(gallery):
        return _Found(MAX_K, Rankings.empty())

    depth, stored = _cached_neighbours(embeddings, row_of[gallery], row_of[queries], depth, pca, normalise)
    count = len(stored) // 12
    results = gallery.astype(np.int32)[np.frombuffer(stored, "<i4", count)]
    distances = np.frombuffer(stored, "<f8", offset=4 * count).copy()  # a view would keep all the bytes
    first_result = np.arange(len(queries) + 1) * (count // len(queries))
    return _Found(
        depth, Rankings(queries, first_result, results, embeddings.unknown_ids, "distance", distances)
    )


def _cached_neighbours(
    embeddings: Embeddings, gallery: Ints, queries: Ints, depth: int, pca: int, normalise: bool
) -> tuple[int, bytes]:
    """The depth of a search that is deep enough, and its rows followed by its distances."""
    of_gallery = storage.digest(gallery.tobytes())
    sides = storage.digest(_content_name(embeddings), of_gallery, queries.tobytes())
    keys = {step: f"{_CACHE_VERSION} {step} {pca} {normalise} {sides}" for step in _DEPTHS if step >= depth}
    for step, key in keys.items():
        if (stored := storage.cache().get("neighbours", key)) is not None:
            return step, stored
    transform: Transform | None = unit_length if normalise else None
    if pca:
        _, fitted = _FITS.get(
            embeddings,
            of_gallery,
            lambda: (size := max(pca, PCA_SIZES[-1]), Pca.fit(embeddings.vectors, gallery, size)),
            lambda earlier: earlier[0] >= pca,
        )
        transform = fitted.first(pca)
    searched, asking = (prepared(embeddings.vectors, rows, transform) for rows in (gallery, queries))
    # One more than the depth, since an image may find itself.
    rows, distances = nearest(searched, asking, depth + 1)
    stored = rows.astype("<i4").tobytes() + distances.astype("<f8").tobytes()
    storage.cache().put("neighbours", keys[depth], stored)
    return depth, stored


@memoised
def _content_name(embeddings: Embeddings) -> str:
    vectors = np.ascontiguousarray(embeddings.vectors)
    return storage.digest(f"{vectors.dtype.str} {vectors.shape}", vectors.view(np.uint8).data)
