"""Finding the image that a person means by an id, a path or a file name."""

from pathlib import PurePosixPath
from typing import NamedTuple

from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.records import Catalogue

_AS_TYPED = str.maketrans("\\+‘’ʼ“”‐‑–—", "/ '''\"\"----")


class Lookup(NamedTuple):
    named: list[int]
    """The images whose id, path or file name is the text. More than one means that it is ambiguous."""
    containing: list[int]
    """Where none is named: the images whose id or path contains the text."""


def look_up(catalogue: Catalogue, text: str, *, as_query: bool = False) -> Lookup:
    """An exact id wins. Otherwise case, the file's suffix and leading folders need not match.

    A space matches a plus sign, because a URL that was written by hand turns `+` into a space.
    """
    if as_query and text in catalogue.query_positions:
        return Lookup([catalogue.query_positions[text]], [])
    if text in catalogue.positions:
        return Lookup([catalogue.positions[text]], [])
    wanted = _folded(text.strip())
    name = PurePosixPath(wanted).name
    name = name.rpartition(".")[0] or name
    names = _searchable(catalogue)
    candidates = [image for image, known in enumerate(names) if name in known]
    ends = (f"{name}.", f"{name}\n")
    named = [
        image
        for image in candidates
        if (ends[0] in names[image] or ends[1] in names[image])
        and any(_same_file(wanted, known) for known in names[image].splitlines())
    ]
    return Lookup(named, [] if named else [image for image in candidates if wanted in names[image]])


def role_in(benchmark: ImageBenchmark, partition: str, image: int) -> str:
    """`train`, `val` or `test`, or nothing if the partition leaves the image out."""
    roles = benchmark.partitions[partition]
    members = {"train": roles.train, "val": roles.val, "test": roles.test}
    return next((role for role, images in members.items() if image in images), "")


@memoised
def _searchable(catalogue: Catalogue) -> list[str]:
    """For each image its id and its path, a line each."""
    if not catalogue.paths:
        return [_folded(f"{name}\n") for name in catalogue.ids]
    return [_folded(f"{name}\n{path}\n") for name, path in zip(catalogue.ids, catalogue.paths, strict=True)]


def _folded(text: str) -> str:
    return composed(text).casefold().translate(_AS_TYPED)


def _same_file(typed: str, known: str) -> bool:
    """Either may lack the other's leading folders, and one of them the suffix."""
    pairs = [(typed, known), (typed, known.rpartition(".")[0]), (typed.rpartition(".")[0], known)]
    return any(a and b and (f"/{a}".endswith(f"/{b}") or f"/{b}".endswith(f"/{a}")) for a, b in pairs)


def queries_with_words(catalogue: Catalogue, text: str) -> list[int]:
    """The text queries that contain every word of a text."""
    words = _folded(text).split()
    return [
        query for query, title in catalogue.query_titles.items() if all(w in _folded(title) for w in words)
    ]
