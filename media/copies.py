"""Finding the images of a benchmark that are copies of each other, also when rescaled or recompressed."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, compress, product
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

    def compare(batch: Sequence[Pair]) -> list[bool]:
        try:
            return list(renderer.pool.call("likeness.are_copies", [(scans[a], scans[b]) for a, b in batch]))
        except PictureError:  # one picture must not cost the other pairs
            return [compare([pair])[0] for pair in batch] if len(batch) > 1 else [False]

    def distance(pair: Pair) -> float:
        return float(np.linalg.norm(signatures[pair[0]] - signatures[pair[1]]))

    def agree(a: int, b: int) -> bool:
        """A blurred copy may pass for several pages, and must not join them to each other."""
        ours, theirs = (sorted(groups.subset(row))[:_WITNESSES] for row in (a, b))
        return all(compare([pair for pair in product(ours, theirs) if pair != (a, b)]))

    groups, asking = DisjointSet(range(len(scans))), list(range(len(scans)))
    for nearest in _neighbours(signatures).T.tolist():
        asking = [row for row in asking if nearest[row] >= 0]
        pairs = {(min(row, nearest[row]), max(row, nearest[row])) for row in asking}
        linked = DisjointSet(row for pair in pairs for row in pair)
        for pair in pairs:
            linked.merge(*pair)
        # Pairs that share a picture go into one batch, which reads it once.
        untried = sorted((pair for pair in pairs if not groups.connected(*pair)), key=lambda p: linked[p[0]])
        batches = _in_batches("Comparing similar images", compare, untried, _PAIRS_IN_BATCH, renderer)
        for pair in sorted(compress(untried, list(chain.from_iterable(batches))), key=distance):
            if not distance(pair) or groups.connected(*pair) or agree(*pair):
                groups.merge(*pair)
        asking = [row for row in asking if groups.connected(row, nearest[row])]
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
