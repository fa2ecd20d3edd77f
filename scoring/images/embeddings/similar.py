"""What lies near an image under a model, and a map of a model's embeddings in two dimensions."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pagelens import storage
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Floats, Ints, Mask
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.images import protocol
from pagelens.scoring.images.embeddings.pca import Pca, blocks, transformation
from pagelens.scoring.images.records import NOTHING, Embeddings, serving
from pagelens.scoring.images.scores import ImageScores

MOST_MAPPED = 3000
"""A map of more images than this shows a random sample of them."""

_CACHE_VERSION = "map 1"
_DIMENSIONS_BEFORE_MAPPING = 50


class Neighbour(NamedTuple):
    image: int
    distance: float | None


class Map(NamedTuple):
    images: Ints
    places: Floats
    """A row for each image, from 0 to 1 across and down."""
    total: int
    """How many images have a vector."""


def embeddings_of(scores: ImageScores, model: ModelId, partition: str) -> Embeddings | None:
    saved = serving(scores.benchmark.results[model].retrievals, partition)
    return saved if isinstance(saved, Embeddings) else None


@memoised
def can_find_similar(scores: ImageScores) -> bool:
    """A ranking says what is similar to an image only where images are the queries."""
    if not scores.benchmark.catalogue.queries:
        return bool(scores.retrievers)
    return any(embeddings_of(scores, model, scores.partitions[0]) for model in scores.retrievers)


def neighbours(scores: ImageScores, model: ModelId, partition: str, image: int) -> list[Neighbour]:
    """The K nearest images of any role. A model without vectors gives the ranking that it saved, if any."""
    size, k = len(scores.benchmark.catalogue), scores.settings.k
    if (embeddings := embeddings_of(scores, model, partition)) is None:
        retrieval = scores.retrieval(model, partition)
        ranked = retrieval.results[retrieval.queries == image].ravel().tolist()
        return [Neighbour(found, None) for found in ranked if NOTHING < found < size]
    rows, own = _page_rows(scores, embeddings), np.flatnonzero(embeddings.images == image)
    rows = rows[embeddings.images[rows] != image]
    if not len(own) or not len(rows):
        return []
    transform = _as_scored(scores, embeddings, partition)
    centre = transform(embeddings.vectors[own]).astype(float)
    distances = np.concatenate(
        [np.linalg.norm(transform(block) - centre, axis=1) for _, block in blocks(embeddings.vectors, rows)]
    )
    nearest = np.argsort(distances, kind="stable")[:k].tolist()
    return [Neighbour(int(embeddings.images[rows[at]]), float(distances[at])) for at in nearest]


@memoised
def mapped(scores: ImageScores, embeddings: Embeddings) -> Map:
    """By t-SNE. It is seeded, and cached on disk by the vectors' content."""
    rows = all_rows = _page_rows(scores, embeddings)
    if len(rows) > MOST_MAPPED:
        rows = np.sort(np.random.default_rng(0).choice(rows, MOST_MAPPED, replace=False))
    vectors = np.ascontiguousarray(embeddings.vectors[rows])
    key = storage.digest(_CACHE_VERSION, f"{vectors.dtype.str} {vectors.shape}", vectors.tobytes())
    if (stored := storage.cache().get("neighbours", key)) is None:
        stored = _laid_out(vectors).astype("<f4").tobytes()
        storage.cache().put("neighbours", key, stored)
    return Map(embeddings.images[rows], np.frombuffer(stored, "<f4").reshape(-1, 2), len(all_rows))


def inside(places: Floats, polygon: Floats) -> Mask:
    """Which places lie within a polygon: a ray from one of them crosses its edges an odd number of times."""
    x, y, within = places[:, 0], places[:, 1], np.zeros(len(places), dtype=bool)
    for (x1, y1), (x2, y2) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y1 != y2:
            within ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return within


def right_answers(scores: ImageScores, model: ModelId, partition: str) -> dict[int, bool]:
    """By test image: whether its class is right or, for a model with no classes, its first result."""
    key = "accuracy" if model in scores.classifiers else "nearest_neighbour_accuracy"
    tally = scores.tally(model, scores.metric(key), partition)
    return dict(zip(tally.items.tolist(), (tally.per_item > 0).tolist(), strict=True)) if tally else {}


def _page_rows(scores: ImageScores, embeddings: Embeddings) -> Ints:
    catalogue = scores.benchmark.catalogue
    return np.flatnonzero(
        (embeddings.images < len(catalogue)) & ~np.isin(embeddings.images, [*catalogue.queries])
    )


@memoised
def _as_scored(scores: ImageScores, embeddings: Embeddings, partition: str) -> Callable[[Floats], Floats]:
    gallery = np.flatnonzero(np.isin(embeddings.images, protocol.gallery(scores.benchmark, partition)))
    rows = gallery if len(gallery) else _page_rows(scores, embeddings)
    return (
        transformation(embeddings.vectors, rows, pca=scores.settings.pca, normalise=scores.settings.normalise)
        or np.asarray
    )


def _laid_out(vectors: Floats) -> Floats:
    from sklearn.manifold import TSNE  # slow to import

    if len(vectors) < 2 or (vectors == vectors[0]).all():
        return np.full((len(vectors), 2), 0.5)
    reduced = Pca.fit(vectors, np.arange(len(vectors)), _DIMENSIONS_BEFORE_MAPPING)(vectors)
    start = "pca" if min(reduced.shape) > 2 else "random"
    places = TSNE(
        perplexity=min(30, (len(vectors) - 1) / 3), init=start, max_iter=500, random_state=0
    ).fit_transform(reduced)
    return np.asarray((places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-12))
