"""Servers and in-page stopwatches for the benchmarks of the app."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page

from harness import HERE
from support.app import free_port, running

# Times in the page itself, from an action until a frame is about to show a loaded picture.
_STOPWATCH = """async ([action, selector]) => {
  const started = performance.now();
  new Function(action)();
  const loaded = (node) => node.tagName !== "IMG" || (node.complete && node.naturalWidth);
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - started > 120000) throw new Error(`${selector} never came.`);
  } while (![...document.querySelectorAll(selector)].some(loaded));
  return (performance.now() - started) / 1000;
}"""


def seconds_until(page: Page, action: str, selector: str) -> float:
    return page.evaluate(_STOPWATCH, [action, selector])


def new_visitor(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(300_000)
    return page


@contextmanager
def peer(name: str, *arguments: object) -> Iterator[str]:
    port = free_port()
    flags = [
        f"--server.port={port}",
        "--server.headless=true",
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
    ]
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(HERE / "peers" / name),
        *flags,
        "--",
        *map(str, arguments),
    ]
    with running(command, port, cwd=HERE / "peers") as (url, _):
        yield url


def let_start() -> None:
    """The moment that a person takes to turn from the terminal to the browser."""
    time.sleep(1.5)
