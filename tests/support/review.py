"""A server with editing on, and the splitting editor in a browser."""

import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from support.app import free_port, running
from support.commands import PAGELENS


def without_truth(folder, model):
    """Make a benchmark in `folder` of its `pdfs` and the results at `model`, with `pagelens init`."""
    results = f"--results={model.stem}={model}"
    subprocess.run([*PAGELENS, "init", folder / "made", "--pdfs", folder / "pdfs", results], check=True)
    return folder / "made"


@contextmanager
def reviewing(folder):
    """The URL of `pagelens review`."""
    port = free_port()
    command = [*PAGELENS, "review", str(folder), "--no-browser", f"--port={port}", "--as=Dana"]
    with running(command, port) as (url, _):
        yield url


def shows(page, /, **state):
    """Wait for the editor to show a `document`, `page`, `view` or state of `saving`."""
    for name, value in state.items():
        expect(page.locator(".pl-editor")).to_have_attribute(f"data-{name}", str(value))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def starts(page):
    """The pages in view that start a segment."""
    cells = page.locator(".pl-edit-cell[data-starts=true]")
    return cells.evaluate_all("(cells) => cells.map((cell) => Number(cell.dataset.cell))")
