"""Noticing that a benchmark's files have changed."""

import os
from collections.abc import Iterator
from pathlib import Path

from pagelens import storage
from pagelens.scoring.readers.splitting.results import SECONDS_FILE

_READ_FOLDERS = ("inputs", "results", "partitions", "labels", "huggingface")
_DEPTH = 10


def fingerprint(folder: Path) -> str:
    """It changes with any file that a score depends on. Folders of pictures are not walked."""
    return storage.digest("\n".join(sorted(_entries(str(folder), 0))))


def _entries(folder: str, depth: int) -> Iterator[str]:
    try:
        with os.scandir(folder) as listing:
            for entry in listing:
                if entry.name.startswith(".") and entry.name != SECONDS_FILE:
                    continue
                if entry.is_dir() and depth < _DEPTH and (depth or entry.name in _READ_FOLDERS):
                    yield entry.path
                    yield from _entries(entry.path, depth + 1)
                else:
                    yield f"{entry.path} {_version(entry)}"
    except OSError as error:
        yield f"{folder} {error.errno}"


def _version(entry: os.DirEntry[str]) -> str:
    try:
        status = entry.stat()
    except OSError:  # a dangling link, or a file that has just gone
        return ""
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
