"""What was released keeps working. Additions pass, and so `released.json` changes only with a release."""

import json
from pathlib import Path

import pytest

from pagelens import storage

from support.surface import surface

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    return surface(tmp_path_factory.mktemp("surface"))


@pytest.mark.parametrize("topic", RELEASED)
def test_nothing_released_is_gone(today, topic):
    assert [fact for fact in RELEASED[topic] if fact not in today[topic]] == []


def test_the_environment_moves_and_limits_the_cache(cache_folder, monkeypatch):
    """The other released variables are how the tests of `fetch` and of Retab reach their stand-ins."""
    monkeypatch.setenv("PAGELENS_CACHE_MB", "1")
    for key in range(40):
        storage.cache().put("pictures", str(key), bytes(100_000))
    assert storage.cache().get("pictures", "39") and storage.cache().get("pictures", "0") is None
    assert (
        100_000 <= sum(path.stat().st_size for path in cache_folder.rglob("*") if path.is_file()) < 2 * 2**20
    )
