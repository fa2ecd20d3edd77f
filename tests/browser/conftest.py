import os
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect

from support.app import chromium, serving, settle
from support.folders import PACKETS, PAGES, SEARCH
from support.waiting import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A browser is slow, so `pytest -q` opens only the Overview in one."""
    for item in items:
        if item.path.parent == Path(__file__).parent and item.path.name != "test_overview.py":
            item.add_marker("thorough")


@pytest.fixture(scope="session")
def browser():
    with ExitStack() as stack:
        try:
            started = stack.enter_context(chromium())
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("There is no Chromium. Run `playwright install chromium`.")
        yield started


@pytest.fixture
def visit(browser):
    """Opens a URL as a new visitor. The test fails on an exception, a script error or a request elsewhere."""
    pages, faults = [], []

    def note_request(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            faults.append(f"asked for {request.url}")

    def open_page(url, **options):
        page = browser.new_page(**{"viewport": {"width": 1440, "height": 900}} | options)
        page.set_default_timeout(PATIENCE * 1000)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", note_request)
        page.goto(url)
        if url.startswith("http"):
            settle(page)
        return page

    yield open_page
    for page in pages:
        faults += page.locator("[data-testid=stException]").all_inner_texts() if not page.is_closed() else []
        page.context.close()
    assert not faults


@pytest.fixture(scope="session")
def bundled(browser, tmp_path_factory):
    """The bundled benchmarks, with only the first of the packets."""
    with serving(PACKETS, PAGES, SEARCH, cwd=tmp_path_factory.mktemp("elsewhere")) as url:
        yield url


@pytest.fixture(scope="session")
def demo(browser, tmp_path_factory):
    """The app as it opens with no folder."""
    with serving(cwd=tmp_path_factory.mktemp("elsewhere")) as url:
        yield url
