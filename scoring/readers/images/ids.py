"""Finding the image that an id in a result means."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np

from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.images.records import NOTHING, Catalogue, Judgements
from pagelens.scoring.readers.formats.files import PICTURE_SUFFIXES


class ImageIds:
    """Matches an id to an image: by its id, then by its path, then by a unique file name or stem.

    A page that only the judgements name has no file, so its id must match exactly, as in trec_eval.
    """

    def __init__(self, catalogue: Catalogue, judgements: Judgements | None = None) -> None:
        self.catalogue = catalogue
        self.judgements = judgements

    def find_queries(self, ids: Sequence[str]) -> tuple[Ints, list[str]]:
        """As `find`, but an id means the query before it means an image."""
        images, queries = self.catalogue.positions, self.catalogue.query_positions
        return self._find(ids, images | queries if queries else images)

    def near_misses(self, unknown_ids: Sequence[str]) -> dict[str, str]:
        """For each unknown id that differs from a judged one only in its folder or suffix: that id."""
        found = {name: self._by_file(name) for name in unknown_ids} if self.judgements else {}
        return {name: self.catalogue.ids[image] for name, image in found.items() if image != NOTHING}

    def find(self, ids: Sequence[str]) -> tuple[Ints, list[str]]:
        """Returns each id's position in the catalogue, and the unknown ids.

        Unknown ids get positions past the catalogue's end.
        """
        if not self.catalogue.queries and ids == self.catalogue.ids:  # as a partition often lists them
            return np.arange(len(ids), dtype=np.int32), []
        return self._find(ids, self.catalogue.positions)

    def _find(self, ids: Sequence[str], exact: Mapping[str, int]) -> tuple[Ints, list[str]]:
        found = np.fromiter(map(exact.get, ids, repeat(NOTHING)), np.int32, len(ids))
        unknown_ids: list[str] = []
        resolved: dict[str, int] = {}
        for index in np.flatnonzero(found == NOTHING).tolist():
            name = ids[index]
            if name not in resolved:
                resolved[name] = self._labelled_file(name)
                if resolved[name] == NOTHING:
                    resolved[name] = len(self.catalogue) + len(unknown_ids)
                    unknown_ids.append(name)
            found[index] = resolved[name]
        return found, unknown_ids

    def _labelled_file(self, name: str) -> int:
        catalogue = self.catalogue
        image = (
            self._by_file(name) if catalogue.classes or not (self.judgements and name.isascii()) else NOTHING
        )
        if image == NOTHING or catalogue.labels[image] != NOTHING:
            return image
        if composed(name) == composed(catalogue.ids[image]):
            return image
        return image if not self.judgements or (catalogue.paths and catalogue.paths[image]) else NOTHING

    def _by_file(self, name: str) -> int:
        path = _plain_path(name)
        by_path, by_name = self._indexes
        if path in by_path:
            return by_path[path]
        file_name = path.rpartition("/")[2]
        image = by_name.get(file_name, by_name.get(_stem(file_name), NOTHING))
        if image == NOTHING:
            return NOTHING
        # train/1.png is not test/1.png, but /data/test/1.png is.
        ours, theirs = (_stem(text).split("/")[::-1] for text in (self._paths[image], path))
        return image if all(a == b for a, b in zip(ours[1:], theirs[1:], strict=False)) else NOTHING

    @cached_property
    def _paths(self) -> list[str]:
        ids, paths = self.catalogue.ids, self.catalogue.paths or self.catalogue.ids
        return [_plain_path(path or name) for name, path in zip(ids, paths, strict=True)]

    @cached_property
    def _indexes(self) -> tuple[dict[str, int], dict[str, int]]:
        """By path, and by file name and stem. A key that two images share leads to `NOTHING`."""
        by_path: dict[str, int] = {}
        by_name: dict[str, int] = {}
        for image, path in enumerate(self._paths):
            if image in self.catalogue.queries:
                continue
            file_name = path.rpartition("/")[2]
            for index, key in ((by_path, path), (by_name, file_name), (by_name, _stem(file_name))):
                if index.setdefault(key, image) != image:
                    index[key] = NOTHING
        return by_path, by_name


def _plain_path(text: str) -> str:
    return composed(text).replace("\\", "/").removeprefix("./")


def _stem(name: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(PICTURE_SUFFIXES) else name
