import errno
import os
import sys

import pytest

from pagelens import storage
from pagelens.storage import DiskCache

from support.folders import PAGES, metrics
from support.waiting import PATIENCE, started

SHARER = """
import sys
from pathlib import Path
from pagelens.storage import DiskCache
cache, hits = DiskCache(Path(sys.argv[1]), 40_000), 0
for step in range(600):
    content = bytes([step % 13]) * 4000
    cache.put("pictures", str(step % 13), content)
    found = cache.get("pictures", str(step % 13))
    assert found in (None, content)
    hits += found is not None
assert hits
"""


def test_what_was_used_longest_ago_goes_first(tmp_path):
    cache = DiskCache(tmp_path, 10_000)
    for step in range(30):
        cache.put("pictures", str(step), bytes(1000))
        for used, _, path in cache.entries("pictures"):
            os.utime(path, (used - 10, used - 10))
        assert cache.get("pictures", "0")
    assert sum(size for _, size, _ in cache.entries("pictures")) <= 10_000
    assert cache.get("pictures", "29") and not cache.get("pictures", "1")


def test_a_damaged_cache_changes_no_score(cache_folder):
    expected = metrics(PAGES)
    paths = [path for _, _, path in storage.cache().entries("neighbours")]
    contents = [path.read_bytes() for path in paths]
    paths[0].write_bytes(contents[1])
    for number, path in enumerate(paths[1:], start=1):
        path.write_bytes(contents[number][:-1000] + bytes(1000 * (number % 2)))
    assert metrics(PAGES) == expected


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_cache_changes_no_score(cache_folder, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(storage.Path, "replace", refuse)
        without = metrics(PAGES)
    assert not [path for path in cache_folder.rglob("*") if path.is_file()]
    assert without == metrics(PAGES)


def test_two_processes_share_a_cache(tmp_path):
    command = [sys.executable, "-c", SHARER, tmp_path]
    with started(command) as one, started(command) as other:
        assert (one.wait(PATIENCE), other.wait(PATIENCE)) == (0, 0)


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    storage.write_atomic(tmp_path / "f", "old")
    with pytest.raises(KeyboardInterrupt), storage.atomic_file(tmp_path / "f") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("f", "old")]
