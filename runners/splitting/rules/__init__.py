"""Rule-based splitters that run locally: baselines for a real model to beat.

Each takes a PDF's path and a taxonomy (type name → description), and puts every page in one entry.
"""

from collections.abc import Callable, Mapping
from pathlib import Path

from pagelens.runners.splitting.rules import layout_change, page_numbers, title_keywords
from pagelens.runners.splitting.rules.entries import Entry

__all__ = ["SPLITTERS", "Entry"]

SPLITTERS: dict[str, Callable[[Path, Mapping[str, str]], list[Entry]]] = {
    "title-keywords": title_keywords.split,
    "page-numbers": page_numbers.split,
    "layout-change": layout_change.split,
}
