"""A running server, and a browser to visit it with."""

import csv
import shutil
import socket
import tempfile
from contextlib import contextmanager

import requests
from playwright.sync_api import expect, sync_playwright

from support.commands import PAGELENS
from support.waiting import PATIENCE, started, wait_until

LOADED_PICTURES = """(selector) =>
  [...document.querySelectorAll(selector)].filter((image) => image.complete && image.naturalWidth).length"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **options):
    """A server process, from the moment it answers. Gives its URL and the process."""
    with tempfile.TemporaryFile("w+") as log, started(command, stdout=log, stderr=log, **options) as process:
        wait_until(lambda: process.poll() is not None or answers(port))
        if process.poll() is not None:
            log.seek(0)
            raise RuntimeError(f"The server did not start:\n{log.read()}")
        yield f"http://127.0.0.1:{port}", process


def view_command(port, *arguments):
    return [*PAGELENS, "view", "--no-browser", f"--port={port}", *map(str, arguments)]


@contextmanager
def serving(*arguments, **options):
    """The URL of `pagelens view` with some arguments."""
    port = free_port()
    with running(view_command(port, *arguments), port, **options) as (url, _):
        yield url


def answers(port):
    try:
        requests.get(f"http://127.0.0.1:{port}/_stcore/health", timeout=PATIENCE)
    except requests.RequestException:
        return False
    return True


@contextmanager
def chromium():
    """The system's Chromium, or else the one that `playwright install chromium` fetched."""
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=found) as browser:
        yield browser


def wait_for_pictures(page, selector, count):
    page.wait_for_function(
        f"(selector) => ({LOADED_PICTURES})(selector) >= {count}", arg=selector, polling=10
    )


def settle(page):
    """Wait until the page's script has run to its end."""
    page.locator(".pl h1").first.wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()


def unfold(page, title):
    """Open an expander fully. A click into one that is still opening would scroll it under a menu."""
    panel = page.locator("[data-testid=stExpander] > details").filter(
        has=page.locator("summary", has_text=title)
    )
    panel.wait_for()
    settle(page)
    if not panel.evaluate("(details) => details.open"):
        panel.locator("summary").first.click()
    expect(panel).to_have_js_property("open", True)
    page.wait_for_function(
        "(panel) => !panel.style.overflow && !panel.getAnimations().length", arg=panel.element_handle()
    )


def choose(page, label, option):
    """Pick an option of a select box."""
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Escape")


def downloaded_rows(page, table):
    """The CSV of a table. It is found by its key, since a page's buttons appear in no fixed order."""
    settle(page)
    page.locator(f".st-key-downloads-{table}").get_by_role("button").click()
    with page.expect_download() as download:
        page.locator(f".st-key-download-{table}-CSV").get_by_role("button").click()
    page.keyboard.press("Escape")
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
