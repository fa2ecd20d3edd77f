"""Texts that change with a benchmark's files, by which an open app reads only those that have changed."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from pagelens import storage
from pagelens.scoring.base.corrections import LOG_FILE
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.readings import Record, recording, replay
from pagelens.scoring.readers.formats.files import children, stem_of
from pagelens.scoring.readers.formats.table import find_table
from pagelens.scoring.readers.images.class_folders import CLASS_ROOT
from pagelens.scoring.readers.images.rvl_cdip import holds_rvl_cdip
from pagelens.scoring.readers.splitting.truth import holds_splitting
from pagelens.scoring.readers.truth_formats import formats_in
from pagelens.storage import file_version

SECONDS_FILE = ".seconds.json"
"""In a model's folder: how long each document took, where a run recorded it."""

_TRUTH_STEMS = (
    *("benchmark_config", "label_map", "attributes", "metadata", "huggingface"),
    *("inputs", "truth", "annotations", "baseline"),
    *("labels", "partitions", "qrels", "queries", "pages", "corpus"),
)
_DEPTH = 12


def truth_version(folder: Path) -> str:
    """Of every file that is read, except the results and the log of corrections."""
    try:
        entries = children(folder)
        versions = [(path, tree_version(path)) for path in entries if stem_of(path).lower() in _TRUTH_STEMS]
        if not (find_table(folder, "labels") or holds_rvl_cdip(folder) or holds_splitting(folder)):
            # A class folder's own time of change shows that a picture came, went or was renamed.
            places = [*entries, *children(folder / CLASS_ROOT)]
            versions += [(p, file_version(p)) for p in places if p.name != "results" and p.is_dir()]
            versions += [(p, file_version(p)) for own in formats_in() for p in own.watched(folder)]
    except (InputError, OSError) as error:
        return str(error)
    return storage.digest(repr(versions))


def tree_version(path: Path) -> str:
    """Of a file, or of all the files in and below a folder."""
    return _folder_version(str(path), _DEPTH) if path.is_dir() else file_version(path)


def log_version(folder: Path) -> str:
    """Of the log of corrections. It is empty where there is none."""
    return file_version(folder / LOG_FILE)


def _folder_version(folder: str, depth: int) -> str:
    if (seen := _seen.get()) is None:
        seen = {}
    if folder not in seen:
        seen[folder] = storage.digest("\n".join(sorted(_entries(folder, depth))))
    return seen[folder]


def _entries(folder: str, depth: int) -> Iterator[str]:
    try:
        with os.scandir(folder) as listing:
            for entry in listing:
                if entry.name[0] != "." or entry.name == SECONDS_FILE:
                    is_folder = depth and entry.is_dir()
                    version = _folder_version(entry.path, depth - 1) if is_folder else file_version(entry)
                    yield f"{entry.name} {version}"
    except OSError as error:
        yield f"{folder} {error.errno}"


_seen: ContextVar[dict[str, str] | None] = ContextVar("seen", default=None)


@contextmanager
def looking_once(seen: dict[str, str]) -> Iterator[None]:
    """Inside the block, a folder keeps the version that `seen` has for it. Other folders are added."""
    token = _seen.set(seen)
    try:
        yield
    finally:
        _seen.reset(token)


Value = TypeVar("Value")


class _Entry(NamedTuple):
    version: object
    value: Any
    record: Record
    parts: "Memory"
    """What was recalled while this was read. A part that the next reading does not ask for is dropped."""


Memory = dict[tuple[str, Path], _Entry]

_scope: ContextVar[tuple[Memory, Memory] | None] = ContextVar("memory", default=None)


@contextmanager
def remembering(memory: Memory, into: Memory | None = None) -> Iterator[None]:
    """Inside the block, `recall` uses this memory. Outside of one, it always reads."""
    token = _scope.set((memory, memory if into is None else into))
    try:
        yield
    finally:
        _scope.reset(token)


def recall(
    what: str, path: Path, version_of: Callable[[Path], object], read: Callable[[], Value], *basis: object
) -> Value:
    """The result of `read`. It is kept while the path's version and `basis` stay the same."""
    if (scope := _scope.get()) is None:
        return read()
    earlier, kept = scope
    entry, version = earlier.get((what, path)), (version_of(path), *basis)
    if entry is None or entry.version != version:
        parts: Memory = {}
        with remembering(entry.parts if entry else {}, parts), recording() as record:
            entry = _Entry(version, read(), record, parts)
    kept[what, path] = entry
    replay(entry.record)
    return cast(Value, entry.value)


def forget_deleted(memory: Memory) -> None:
    for key in list(memory):
        if not os.path.lexists(key[1]):
            memory.pop(key, None)
