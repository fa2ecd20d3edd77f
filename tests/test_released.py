"""What was released keeps working. Additions pass, and so `released.json` changes only with a release."""

import json
from pathlib import Path

import pytest

from support.folders import ROOT
from support.surface import surface

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    return surface(tmp_path_factory.mktemp("surface"))


@pytest.mark.parametrize("topic", RELEASED)
def test_nothing_released_is_gone(today, topic):
    assert [fact for fact in RELEASED[topic] if fact not in today[topic]] == []


@pytest.mark.parametrize(
    "variable",
    ["PAGELENS_CACHE_DIR", "PAGELENS_CACHE_MB", "HF_ENDPOINT", "RETAB_API_KEY", "RETAB_API_BASE_URL"],
)
def test_the_released_environment_variables_are_still_read(variable):
    sources = [ROOT / "storage.py", *(ROOT / "media").rglob("*.py"), *(ROOT / "runners").rglob("*.py")]
    assert any(f'environ.get("{variable}"' in path.read_text("utf-8") for path in sources)
