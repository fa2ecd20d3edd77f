"""Atomic writes, and the one disk cache.

The cache only ever saves time. Every entry carries a checksum, and a cache that is full, read-only or
damaged behaves like an empty one.
"""

import errno
import functools
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal, get_args

import platformdirs
import xxhash

Shelf = Literal["pictures", "downloads", "neighbours"]
SHELVES: tuple[Shelf, ...] = get_args(Shelf)

DEFAULT_CACHE_MB = 2048
_CHECKSUM_BYTES = 16
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file that appears at `path` whole, or not at all. An error in writing it names `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Readers skip dot-files, so they never meet the half-written one.
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        if error.filename == str(partial) or (error.filename is None and error.errno in _NO_ROOM):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_atomic(path: Path, content: bytes | str) -> None:
    with atomic_file(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def digest(*parts: str | bytes | memoryview) -> str:
    """A short hash of some content, for detecting change. It is not meant for security."""
    hasher = xxhash.xxh3_128()
    for part in parts:
        hasher.update(xxhash.xxh3_128_digest(os.fsencode(part) if isinstance(part, str) else part))
    return hasher.hexdigest()


class DiskCache:
    """Bytes by key. Past its size limit, the entries that were used longest ago go first."""

    def __init__(self, root: Path, limit_bytes: int) -> None:
        self.root = root
        self.limit_bytes = limit_bytes
        # Measuring the cache walks all of it, so that waits until a twentieth of the limit was written.
        self._bytes_until_trim = 0

    def get(self, shelf: Shelf, key: str) -> bytes | None:
        path = self._path(shelf, key)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        content = stored[_CHECKSUM_BYTES:]
        if stored[:_CHECKSUM_BYTES] != _checksum(key, content):
            return None
        with suppress(OSError):
            os.utime(path)
        return content

    def put(self, shelf: Shelf, key: str, content: bytes) -> None:
        if len(content) > self.limit_bytes // 2:
            return
        with suppress(OSError):
            with atomic_file(self._path(shelf, key)) as file:
                file.write(_checksum(key, content))
                file.write(content)
            self._bytes_until_trim -= len(content) + _CHECKSUM_BYTES
            if self._bytes_until_trim <= 0:
                self._trim()

    def clear(self, shelf: Shelf) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.root / shelf)

    def entries(self, shelf: Shelf) -> list[tuple[float, int, Path]]:
        """The time of last use, the size and the path of each entry in one section of the cache."""
        found = []
        for path in (self.root / shelf).glob("*/*"):
            with suppress(OSError):  # another process may be trimming too
                status = path.stat()
                found.append((status.st_mtime, status.st_size, path))
        return found

    def _path(self, shelf: Shelf, key: str) -> Path:
        name = digest(key)
        return self.root / shelf / name[:2] / name

    def _trim(self) -> None:
        self._bytes_until_trim = self.limit_bytes // 20
        entries = sorted(entry for shelf in SHELVES for entry in self.entries(shelf))
        excess = sum(size for _, size, _ in entries) - (self.limit_bytes - self._bytes_until_trim)
        for _, size, path in entries:
            if excess <= 0:
                break
            path.unlink(missing_ok=True)
            excess -= size


def _checksum(key: str, content: bytes) -> bytes:
    return bytes.fromhex(digest(key, content))


@functools.cache
def _cache_at(root: Path, limit_mb: int) -> DiskCache:
    return DiskCache(root, limit_mb * 2**20)


def cache() -> DiskCache:
    """The user's cache. `PAGELENS_CACHE_DIR` moves it, and `PAGELENS_CACHE_MB` limits it."""
    root = os.environ.get("PAGELENS_CACHE_DIR") or platformdirs.user_cache_dir("pagelens")
    limit = os.environ.get("PAGELENS_CACHE_MB", "")
    return _cache_at(Path(root), int(limit) if limit.isdecimal() else DEFAULT_CACHE_MB)


def file_version(file: os.DirEntry[str] | Path) -> str:
    """A text that changes with a file, or with the names in a folder. It is empty if there is neither."""
    try:
        status = file.stat()
    except OSError:  # a dangling link, or a file that has just gone
        return ""
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
