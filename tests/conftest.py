import gc
import math
import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import local_script_runner

from support.forking import fork_workers
from support.resampled import share_figures
from support.retab import KEY, Retab
from support.web import web_server

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_configure(config):
    if config.getoption("numprocesses", None):  # those processes fill the cores already, and inherit this
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile the package again
    gc.set_threshold(100_000)  # as the command does


def pytest_collection_finish():
    """What is imported stays, so the garbage collector need not walk it again and again."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _forked_workers():
    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "linux":  # elsewhere, forking is unsafe or absent
            fork_workers(patch)
        yield


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGELENS_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_progress_lines():
    """They appear only when a command is slow, so its output would depend on the machine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pagelens.cli.terminal._SECONDS_BETWEEN_LOG_LINES", math.inf)
        yield


@pytest.fixture(scope="session", autouse=True)
def _quick_app_tests():
    """Each AppTest would search every package for components, and poll its script 1,000 times a second."""
    poll = local_script_runner.require_widgets_deltas

    def wait(runner, timeout):
        runner._script_thread.join(timeout)
        poll(runner, timeout)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(local_script_runner, "require_widgets_deltas", wait)
        patch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
        yield


@pytest.fixture(autouse=True)
def _shared_figures(request):
    """The tests of `resampling` itself, which import it, draw every figure anew."""
    with pytest.MonkeyPatch.context() as patch:
        if not hasattr(request.module, "resampling"):
            share_figures(patch)
        yield


@pytest.fixture
def cache_folder(tmp_path_factory, monkeypatch):
    """An empty cache for one test."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("PAGELENS_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("PAGELENS_REAL_DATA")):
        pytest.skip("PAGELENS_REAL_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture
def retab(monkeypatch):
    stand_in = Retab([("a", 1, 2), ("b", 3, 3)])
    with web_server(stand_in) as stand_in.url:
        monkeypatch.setenv("RETAB_API_BASE_URL", stand_in.url)
        monkeypatch.setenv("RETAB_API_KEY", KEY)
        yield stand_in


@pytest.fixture(scope="session", autouse=True)
def _interruptible():
    """A background job ignores Ctrl-C, and `nohup` a hang-up. The commands under test would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)  # unlike SIG_IGN, a handler is not inherited
