"""Noticing that a benchmark's files have changed."""

import os
from collections.abc import Iterator
from pathlib import Path

from pagelens import storage
from pagelens.scoring.corrections.log import LOG_FILE
from pagelens.scoring.notes import InputError
from pagelens.scoring.readers.formats.table import find_table
from pagelens.scoring.readers.images.class_folders import CLASS_ROOT
from pagelens.scoring.readers.images.rvl_cdip import holds_rvl_cdip
from pagelens.scoring.readers.splitting.folder import holds_splitting
from pagelens.scoring.readers.splitting.results import SECONDS_FILE

_READ_FOLDERS = ("inputs", "results", "partitions", "labels", "qrels", "huggingface")
_DEPTH = 12


def fingerprint(folder: Path) -> str:
    """A text that changes with any file that a score depends on, except the log of corrections.

    No picture is looked at. A class folder's own time of change shows that one came, went or was renamed.
    """
    entries = list(_entries(str(folder), 0))
    if _classes_may_be_folders(folder):
        entries += _entries(str(folder / CLASS_ROOT), _DEPTH)
    return storage.digest("\n".join(sorted(entries)))


def log_version(folder: Path) -> str:
    """A text that changes with the folder's log of corrections. It is empty where there is none."""
    return _version(folder / LOG_FILE)


def _classes_may_be_folders(folder: Path) -> bool:
    """Beside other labels, `images/` decides nothing, and may hold too many files to list."""
    try:
        return not (find_table(folder, "labels") or holds_rvl_cdip(folder) or holds_splitting(folder))
    except (InputError, OSError):  # the folder does not open, for a reason that its other entries show
        return False


def _entries(folder: str, depth: int) -> Iterator[str]:
    try:
        with os.scandir(folder) as listing:
            for entry in listing:
                if entry.name.startswith(".") and entry.name != SECONDS_FILE:
                    continue
                if not depth and entry.name == LOG_FILE:
                    continue
                if entry.is_dir() and depth < _DEPTH and (depth or entry.name.lower() in _READ_FOLDERS):
                    yield entry.path
                    yield from _entries(entry.path, depth + 1)
                else:
                    yield f"{entry.path} {_version(entry)}"
    except OSError as error:
        yield f"{folder} {error.errno}"


def _version(entry: os.DirEntry[str] | Path) -> str:
    try:
        status = entry.stat()
    except OSError:  # a dangling link, or a file that has just gone
        return ""
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
