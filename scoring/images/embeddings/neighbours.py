"""Exact nearest neighbours by Euclidean distance. Ties keep the gallery's order.

Candidates are found in single precision. Their distances are then taken again in double precision, and a
query whose last place could belong to a vector that was left out is searched again, deeper.
"""

from collections import Counter
from collections.abc import Callable

import numpy as np
import xxhash

from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.progress import advance
from pagelens.scoring.images.embeddings.pca import blocks

_SPARE_CANDIDATES = 6
_QUERIES_PER_STEP = 4096
_CANDIDATES_PER_STEP = 2**22
_SMALL_GALLERY = 2000
_PAIRS_IN_A_MOMENT = 10**7
_NUMBERS_PER_BLOCK = 2**18


def nearest(gallery: Floats, queries: Floats, depth: int) -> tuple[Ints, Floats]:
    """Each query's nearest rows of the gallery, and their distances."""
    depth = min(depth, len(gallery))
    # Of identical vectors, such as those of blank pages, only the first `depth` can be anyone's neighbours.
    copy_number = _copy_numbers(gallery)
    kept = np.flatnonzero(copy_number < depth)
    spare = _SPARE_CANDIDATES + int(copy_number[kept].max())
    rows, distances = _nearest(gallery if len(kept) == len(gallery) else gallery[kept], queries, depth, spare)
    return kept.astype(np.int32)[rows], distances


def _copy_numbers(vectors: Floats) -> Ints:
    """For each row, how many identical rows come before it."""
    vectors = np.ascontiguousarray(vectors)
    seen = Counter[bytes]()
    numbers = np.zeros(len(vectors), dtype=int)
    # Only a row whose first and last values are another's too is looked at as a whole.
    _, kind, sizes = np.unique(vectors[:, 0] + 1j * vectors[:, -1], return_inverse=True, return_counts=True)
    for row in np.flatnonzero(sizes[kind] > 1).tolist():
        numbers[row] = seen[content := xxhash.xxh3_128_digest(vectors[row].data)]
        seen[content] += 1
    return numbers


def _nearest(gallery: Floats, queries: Floats, depth: int, spare: int) -> tuple[Ints, Floats]:
    index = _Index(gallery, queries)
    rows = np.empty((len(queries), depth), dtype=np.int32)
    distances = np.empty((len(queries), depth))
    pending, wanted, done = np.arange(len(queries)), depth + spare, 0
    while len(pending):
        wanted = min(wanted, len(gallery))
        step = max(1, min(_QUERIES_PER_STEP, _CANDIDATES_PER_STEP // wanted))
        doubtful = []
        for start in range(0, len(pending), step):
            if len(queries) * len(gallery) > _PAIRS_IN_A_MOMENT:
                advance("Searching for neighbours", done, len(queries))
            batch = pending[start : start + step]
            candidates, rest_at_least = index.search(queries[batch], wanted)
            exact = _squared_distances(gallery, queries[batch], candidates)
            order = np.lexsort((candidates, exact))[:, :depth]
            rows[batch] = np.take_along_axis(candidates, order, axis=1)
            distances[batch] = np.take_along_axis(exact, order, axis=1)
            doubtful.append(batch[(distances[batch, -1] >= rest_at_least) & (wanted < len(gallery))])
            done += len(batch) - len(doubtful[-1])
        pending, wanted = np.concatenate(doubtful), wanted * 8
    if len(queries) * len(gallery) > _PAIRS_IN_A_MOMENT:
        advance("Searching for neighbours", len(queries), len(queries))
    return rows, np.sqrt(distances)


class _Index:
    """A flat index. The vectors are centred and scaled first, to lose less to single precision."""

    def __init__(self, gallery: Floats, queries: Floats) -> None:
        self.centre = gallery.mean(axis=0, dtype=np.float64)
        extremes = [
            abs(float(extreme)) for side in (gallery, queries) for extreme in (side.min(), side.max())
        ]
        self.scale = max(extremes) or 1.0
        moved = np.empty(gallery.shape, dtype=np.float32)
        for rows, block in blocks(gallery, np.arange(len(gallery))):
            moved[rows] = self._moved(block)
        self.flat = _flat_index(moved)
        self.rounding = 8 * np.sqrt(gallery.shape[1]) * float(np.finfo(np.float32).eps)

    def search(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        """Each query's candidates, and a lower bound on its squared distance to every other vector."""
        moved = self._moved(queries)
        distances, rows = self.flat(moved, count)
        last = distances[:, -1].astype(np.float64)
        # Rounding grows with the vectors' lengths, and a neighbour's is at most the query's + the distance.
        error = self.rounding * (3 * np.einsum("ij,ij->i", moved, moved, dtype=np.float64) + 2 * last)
        return rows, (last - error) * self.scale**2

    def _moved(self, vectors: Floats) -> Floats:
        return np.ascontiguousarray((vectors - self.centre) / self.scale, dtype=np.float32)


def _flat_index(gallery: Floats) -> Callable[[Floats, int], tuple[Floats, Ints]]:
    """A search for the squared distances and rows of the nearest vectors, the farthest of them last."""
    if len(gallery) > _SMALL_GALLERY:
        import faiss  # slow to import, and its threads slow down NumPy's between many small searches

        index = faiss.IndexFlatL2(gallery.shape[1])
        index.add(gallery)
        return lambda queries, count: index.search(queries, count)

    def search(queries: Floats, count: int) -> tuple[Floats, Ints]:
        lengths = [np.einsum("ij,ij->i", side, side) for side in (queries, gallery)]
        distances = lengths[0][:, None] - 2 * queries @ gallery.T + lengths[1]
        rows = np.argpartition(distances, count - 1, axis=1)[:, :count]
        return np.take_along_axis(distances, rows, axis=1), rows

    return search


def _squared_distances(gallery: Floats, queries: Floats, candidates: Ints) -> Floats:
    distances = np.empty(candidates.size)
    flat, step = candidates.ravel(), max(1, _NUMBERS_PER_BLOCK // gallery.shape[1])
    for start in range(0, len(flat), step):
        pairs = np.arange(start, min(start + step, len(flat)))
        gaps = np.subtract(gallery[flat[pairs]], queries[pairs // candidates.shape[1]], dtype=np.float64)
        distances[pairs] = np.einsum("ij,ij->i", gaps, gaps)
    return distances.reshape(candidates.shape)
