"""Keeping what was read, so that an open app reads only the files that have changed."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from pagelens.scoring.core.readings import Record, recording, replay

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
