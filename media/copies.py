"""Finding the images of a benchmark that are copies of each other, also when rescaled or recompressed."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, product
from pathlib import Path
from typing import TypeVar

import numpy as np

from pagelens import storage
from pagelens.media.pictures import Renderer
from pagelens.media.sources import PictureError, image_source
from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.progress import advance
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.findings.copies import Copies

Scan = tuple[Path, str, int]
Pair = tuple[int, int]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_CACHE_VERSION = "signatures 3"
_SIGNATURE_LENGTH, _LAYOUT_LENGTH = 1024, 256
_SCANS_IN_BATCH, _PAIRS_IN_BATCH = 32, 16
_CANDIDATES = 8
_ORIGINALS = 4  # that are tried for a row of a small cluster
_WITNESSES = 4  # of each group, when two are joined
_LEAST_COSINE = 0.95


def find_copies(benchmark: ImageBenchmark, renderer: Renderer, *, confined: bool = False) -> Copies:
    """Each picture is read once, and only those with nearly the same signature are compared."""
    whole = benchmark.whole or benchmark
    return _find(whole.saved or whole, renderer, confined)


@memoised
def _find(benchmark: ImageBenchmark, renderer: Renderer, confined: bool) -> Copies:
    scans: dict[int, Scan] = {}
    with_path = [image for image, path in enumerate(benchmark.catalogue.paths) if path]
    for image in with_path:
        with suppress(PictureError):
            source, page = image_source(benchmark, image, confined=confined)
            assert source.path
            scans[image] = source.path, source.version, page
    images, listed = list(scans), list(scans.values())
    signatures = _signatures(listed, renderer, keep=renderer.keep and not confined)
    is_read = np.isfinite(signatures[:, 0])
    compared = np.flatnonzero(is_read & signatures.any(axis=1)).tolist()
    groups = _groups([listed[row] for row in compared], signatures[compared], renderer)
    return Copies(
        sorted(sorted(images[compared[row]] for row in group) for group in groups if len(group) > 1),
        compared=len(compared),
        blank=int(is_read.sum()) - len(compared),
        unreadable=len(with_path) - int(is_read.sum()),
    )


def _groups(scans: Sequence[Scan], signatures: Floats, renderer: Renderer) -> list[set[int]]:
    """Each scan is compared with its neighbours in turn, until one is no copy.

    So the pages of one template, which are all neighbours, cost one comparison each.
    """
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    def compare(batch: Sequence[Pair]) -> list[float]:
        try:
            return list(renderer.pool.call("likeness.misfits", [(scans[a], scans[b]) for a, b in batch]))
        except PictureError:  # one picture must not cost the other pairs
            return [compare([pair])[0] for pair in batch] if len(batch) > 1 else [np.inf]

    def agree(a: int, b: int) -> bool:
        """A blurred copy may pass for several pages, and must not join them to each other."""
        ours, theirs = (sorted(groups.subset(row))[:_WITNESSES] for row in (a, b))
        return np.inf not in compare([pair for pair in product(ours, theirs) if pair != (a, b)])

    groups, asking = DisjointSet(range(len(scans))), list(range(len(scans)))
    neighbours = _neighbours(signatures)
    pairs = set(_across_clusters(signatures, neighbours))
    for nearest in neighbours.T.tolist():
        asking = [row for row in asking if nearest[row] >= 0]
        pairs |= {(min(row, nearest[row]), max(row, nearest[row])) for row in asking}
        linked = DisjointSet(row for pair in pairs for row in pair)
        for pair in pairs:
            linked.merge(*pair)
        # Pairs that share a picture go into one batch, which reads it once.
        untried = sorted((p for p in pairs if not groups.connected(*p)), key=lambda p: (linked[p[0]], p))
        batches = _in_batches("Comparing similar images", compare, untried, _PAIRS_IN_BATCH, renderer)
        for misfit, pair in sorted(zip(chain.from_iterable(batches), untried, strict=True)):
            if misfit < np.inf and not groups.connected(*pair) and (not misfit or agree(*pair)):
                groups.merge(*pair)
        asking, pairs = [row for row in asking if groups.connected(row, nearest[row])], set()
    return list(groups.subsets())


def _signatures(scans: Sequence[Scan], renderer: Renderer, *, keep: bool) -> Floats:
    def computed(batch: Sequence[Scan]) -> Floats:
        try:
            return np.asarray(renderer.pool.call("likeness.signatures", list(batch)))
        except PictureError:  # a picture crashed the worker, and must not cost its neighbours
            if len(batch) > 1:
                return np.vstack([computed([scan]) for scan in batch])
            return np.full((1, _SIGNATURE_LENGTH), np.nan, dtype=np.float32)

    def cached(batch: Sequence[Scan]) -> Floats:
        key = storage.digest(_CACHE_VERSION, ascii(batch))
        if keep and (stored := storage.cache().get("neighbours", key)):
            return np.frombuffer(stored, "<f4").reshape(-1, _SIGNATURE_LENGTH)
        found = computed(batch)
        if keep:
            storage.cache().put("neighbours", key, found.astype("<f4").tobytes())
        return found

    batches = _in_batches("Reading the images", cached, scans, _SCANS_IN_BATCH, renderer)
    return np.vstack([np.zeros((0, _SIGNATURE_LENGTH), np.float32), *batches])


def _in_batches(
    step: str, work: Callable[[Sequence[Item]], Outcome], items: Sequence[Item], size: int, renderer: Renderer
) -> Iterator[Outcome]:
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    threads = ThreadPoolExecutor(renderer.pool.size)
    try:
        for done, outcome in enumerate(threads.map(work, batches), start=1):
            advance(step, min(done * size, len(items)), len(items))
            yield outcome
    finally:
        threads.shutdown(cancel_futures=True)


def _neighbours(signatures: Floats) -> Ints:
    """By row: the nearest rows with its layout, and then -1. A graph index keeps this nearly linear."""
    import faiss  # slow to import

    found, firsts = np.full((len(signatures), _CANDIDATES), -1), dict[bytes, int]()
    for row, signature in enumerate(signatures):
        if (first := firsts.setdefault(signature.tobytes(), row)) != row:
            found[row, 0] = first
    rows = np.fromiter(firsts.values(), int)
    if len(rows) < 2:
        return found
    vectors, layouts = signatures[rows], signatures[:, :_LAYOUT_LENGTH]
    index = faiss.IndexHNSWFlat(vectors.shape[1], 16)
    index.hnsw.efSearch = 32
    index.add(vectors)
    for row, near in zip(rows, index.search(vectors, _CANDIDATES)[1], strict=True):
        others = rows[near[near >= 0]]
        others = others[(others != row) & (layouts[others] @ layouts[row] >= _LEAST_COSINE)]
        found[row, : len(others)] = others
    return found


def _across_clusters(signatures: Floats, neighbours: Ints) -> Iterator[Pair]:
    """Each row of a small cluster, with the nearest rows outside it that have its layout.

    Pages of one template that were shrunk alike are nearer to each other than to their originals.
    """
    import faiss  # slow to import
    from scipy.sparse import coo_array, csgraph

    own, rank = np.nonzero(neighbours >= 0)
    if not len(own):
        return
    graph = coo_array((np.ones(len(own)), (own, neighbours[own, rank])), shape=(len(neighbours),) * 2)
    rows = np.unique(own)
    clusters = csgraph.connected_components(graph, connection="strong")[1][rows]
    vectors, sizes = signatures[rows], np.bincount(clusters)
    layouts = vectors[:, :_LAYOUT_LENGTH]
    for cluster in np.flatnonzero((sizes > 1) & (2 * sizes <= len(rows))):
        is_inside = clusters == cluster
        is_outside = ~is_inside & (layouts @ layouts[is_inside.argmax()] >= _LEAST_COSINE)
        if is_outside.sum() < sizes[cluster]:
            continue
        inside, outside = vectors[is_inside], vectors[is_outside]
        nearest = faiss.knn(inside, outside, 1)[1][:, 0]
        # What the shrinking did to all of them is taken away, and what remains tells the pages apart.
        restored = inside - (inside - outside[nearest]).mean(axis=0)
        for nearest in faiss.knn(restored, outside, min(_ORIGINALS, len(outside)))[1].T:
            yield from zip(rows[is_inside].tolist(), rows[is_outside][nearest].tolist(), strict=True)
