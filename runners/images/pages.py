"""Features of every image, computed a batch at a time and kept in the run's folder until it is done."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pagelens import storage
from pagelens.media.render import read_page
from pagelens.media.sources import PictureError, Source, image_source
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.progress import advance
from pagelens.scoring.images.benchmark import ImageBenchmark

Arrays = dict[str, NDArray[Any]]
Extractor = Callable[[Sequence[Image.Image]], Arrays]

PAPER_SIZE = (600, 780)
BATCH = 32
_WIDEST = 1200


class Pages:
    work: Path
    """Where the batches are kept. It is set once the run has a folder."""

    def __init__(self, benchmark: ImageBenchmark) -> None:
        self.benchmark = benchmark
        self.unreadable: dict[int, str] = {}
        """For each image that could not be read, the reason."""
        self._files: dict[int, tuple[Source, int]] = {}
        self._missing: dict[int, str] = {}
        # Of a slice, the images that a model learns from or searches are needed too.
        needed = benchmark.in_slice | (not benchmark.partitions)
        for roles in benchmark.partitions.values():
            needed[roles.train] = needed[roles.val] = True
        for image in np.flatnonzero(needed & (benchmark.catalogue.labels >= 0)).tolist():
            try:
                self._files[image] = image_source(self.benchmark, image)
            except PictureError as error:
                self._missing[image] = str(error)

    @cached_property
    def version(self) -> str:
        """Changes with any image's file."""
        return self._version(list(self._files))

    def batches(self, name: str, extract: Extractor) -> Iterator[Arrays]:
        """What `extract` gives for each batch, with `images`: the positions of those that could be read."""
        images, found = list(self._files), False
        self.unreadable |= self._missing
        for start in range(0, len(images), BATCH):
            advance(name, start, len(images))
            batch = images[start : start + BATCH]
            path = self.work / f"{storage.digest(name, self._version(batch))}.npz"
            arrays = saved_batch(path, {image: self._files[image] for image in batch}, extract)
            self.unreadable |= zip(arrays["unreadable"].tolist(), arrays["reasons"].tolist(), strict=True)
            if len(arrays["images"]):
                found = True
                yield arrays
        advance(name, len(images), len(images))
        if not found:
            image, why = next(iter(self.unreadable.items()), (0, "None has a label."))
            first = quoted(self.benchmark.catalogue.ids[image])
            raise InputError(f"No image can be read. Of {first}: {why}", self.benchmark.folder)

    def _version(self, images: list[int]) -> str:
        paths = self.benchmark.catalogue.paths
        return storage.digest(
            ascii([(i, paths[i], self._files[i][0].version, self._files[i][1]) for i in images])
        )


def saved_batch(path: Path, files: Mapping[int, tuple[Source, int]], extract: Extractor) -> Arrays:
    """What `extract` gives for some pages, each a file and a page in it. It is computed only once.

    `images` has the keys of the pages that were read. `unreadable` and `reasons` describe the others.
    """
    if not path.exists():
        with storage.atomic_file(path) as file:
            np.savez(file, allow_pickle=False, **_extracted(files, extract))
    with np.load(path) as saved:
        return dict(saved)


def _extracted(files: Mapping[int, tuple[Source, int]], extract: Extractor) -> Arrays:
    pictures, reasons, started = {}, {}, time.perf_counter()
    for image, (source, page) in files.items():
        assert source.path is not None
        try:
            pictures[image] = read_page(source.path, page, _WIDEST, source.version)
        except PictureError as error:
            reasons[image] = str(error)
    return (extract(list(pictures.values())) if pictures else {}) | {
        "images": np.array(list(pictures), dtype=int),
        "unreadable": np.array(list(reasons), dtype=int),
        "reasons": np.array(list(reasons.values()), dtype=str),
        "seconds": np.array(time.perf_counter() - started),
    }
