"""The whole app, run without a browser."""

import html
import re
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

from streamlit.testing.v1 import AppTest

from pagelens.components.state.benchmarks import OpenFolder

from support.waiting import PATIENCE


@dataclass
class Shown:
    app: AppTest
    blocks: dict
    """The HTML of each block, by its key."""
    handlers: dict

    def text(self, key=None):
        markup = self.blocks[key] if key else " ".join(self.blocks.values())
        markup = re.sub(r"<script.*?</script>", " ", markup, flags=re.DOTALL)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())

    def links(self, key):
        """The text and the address of each link in a block."""
        found = re.findall(r'<a href="([^"]*)"[^>]*>(.*?)</a>', self.blocks[key], re.DOTALL)
        return [(html.unescape(text), html.unescape(address)) for address, text in found]


class Site:
    """One served folder, which is read once for all visits."""

    def __init__(self, folder):
        self.folders = {"served": OpenFolder(Path(folder))}

    def open(self, address="", has_fault=False):
        """Fails on an exception, and on a page that has no heading."""
        parts, blocks, handlers = urlsplit(address), {}, {}

        def show(key, *html, on_event=None):
            blocks[key], handlers[key] = "".join(html), on_event

        for folder in self.folders.values():
            folder._versions.clear()  # the app trusts its last look at the files for half a second
        app = AppTest.from_string("from pagelens.app import main\nmain()", default_timeout=PATIENCE)
        app.query_params.update(parse_qs(parts.query))
        with (
            patch("pagelens.components.state.uploads.served_folders", lambda: self.folders),
            patch("pagelens.components.state.address.route", lambda _: parts.path.strip("./")),
            patch("pagelens.components.blocks.show", show),
        ):
            app.run()
        assert not app.exception, (address, app.exception[0].value, app.exception[0].stack_trace)
        assert blocks.get("fault" if has_fault else "heading"), (address, blocks.get("fault"))
        assert has_fault or "fault" not in blocks, (address, blocks["fault"])
        return Shown(app, blocks, handlers)
