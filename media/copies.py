"""Finding the images of a benchmark that are copies of each other, also when rescaled or recompressed."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np

from pagelens import storage
from pagelens.media.pictures import Renderer
from pagelens.media.sources import PictureError, image_source
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.progress import advance
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.findings.copies import Copies

Scan = tuple[Path, str, int]

_CACHE_VERSION = "signatures 1"
_SIGNATURE_LENGTH = 256
_BATCH = 32
_CANDIDATES = 8
_LEAST_COSINE = 0.95


def find_copies(benchmark: ImageBenchmark, renderer: Renderer, *, confined: bool = False) -> Copies:
    """Each picture is read once, and only those with nearly the same signature are compared."""
    whole = benchmark.whole or benchmark
    return _find(whole.saved or whole, renderer, confined)


@memoised
def _find(benchmark: ImageBenchmark, renderer: Renderer, confined: bool) -> Copies:
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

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
    compared = np.flatnonzero(is_read & signatures.any(axis=1))

    pairs = [(int(compared[a]), int(compared[b])) for a, b in _candidates(signatures[compared])]
    groups = DisjointSet(row for pair in pairs for row in pair)
    for done, (a, b) in enumerate(pairs):
        advance("Comparing similar images", done, len(pairs))
        with suppress(PictureError):
            if not groups.connected(a, b) and renderer.pool.call("likeness.is_copy", listed[a], listed[b]):
                groups.merge(a, b)
    advance("Comparing similar images", len(pairs), len(pairs))
    return Copies(
        sorted(sorted(images[row] for row in group) for group in groups.subsets() if len(group) > 1),
        compared=len(compared),
        blank=int(is_read.sum()) - len(compared),
        unreadable=len(with_path) - int(is_read.sum()),
    )


def _signatures(scans: Sequence[Scan], renderer: Renderer, *, keep: bool) -> Floats:
    def computed(batch: Sequence[Scan]) -> Floats:
        try:
            return np.asarray(renderer.pool.call("likeness.signatures", list(batch)))
        except PictureError:  # a picture crashed the worker, and must not cost its neighbours
            if len(batch) > 1:
                return np.vstack([computed([scan]) for scan in batch])
            return np.full((1, _SIGNATURE_LENGTH), np.nan, dtype=np.float32)

    def cached(start: int) -> Floats:
        batch = scans[start : start + _BATCH]
        key = storage.digest(_CACHE_VERSION, ascii(batch))
        if keep and (stored := storage.cache().get("neighbours", key)):
            return np.frombuffer(stored, "<f4").reshape(len(batch), -1)
        found = computed(batch)
        if keep:
            storage.cache().put("neighbours", key, found.astype("<f4").tobytes())
        return found

    signatures, starts = np.zeros((len(scans), _SIGNATURE_LENGTH), np.float32), range(0, len(scans), _BATCH)
    threads = ThreadPoolExecutor(renderer.pool.size)
    try:
        for start, found in zip(starts, threads.map(cached, starts), strict=True):
            signatures[start : start + _BATCH] = found
            advance("Reading the images", start + len(found), len(scans))
    finally:
        threads.shutdown(cancel_futures=True)
    return signatures


def _candidates(signatures: Floats) -> Iterator[tuple[int, int]]:
    """Pairs of rows with equal or nearly equal signatures. A graph index keeps the search nearly linear."""
    import faiss  # slow to import

    firsts: dict[bytes, int] = {}
    for row, signature in enumerate(signatures):
        if (first := firsts.setdefault(signature.tobytes(), row)) != row:
            yield first, row
    rows = np.fromiter(firsts.values(), int)
    if len(rows) < 2:
        return
    index = faiss.IndexHNSWFlat(signatures.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
    index.hnsw.efSearch = 32
    index.add(signatures[rows])
    cosines, neighbours = index.search(signatures[rows], _CANDIDATES + 1)
    own, rank = np.nonzero((cosines >= _LEAST_COSINE) & (neighbours >= 0))
    ends = zip(rows[own].tolist(), rows[neighbours[own, rank]].tolist(), strict=True)
    yield from sorted({(min(a, b), max(a, b)) for a, b in ends if a != b})
