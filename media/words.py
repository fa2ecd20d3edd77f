"""A page's text layer, and finding words in it. Like `render`, this runs in the workers."""

import functools
import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from pagelens.media.render import page_words

_PLAIN_SIGNS = str.maketrans("‘’‚“”„‐‑‒–—−", "'''\"\"\"------", "\u00ad")


def holding(path: Path, version: str, pages: range, phrase: str) -> tuple[list[int], int]:
    """The pages that hold the phrase, and how many of the pages have no text."""
    wanted, texts = _searchable(phrase), [_searchable_page(path, version, page) for page in pages]
    found = [page for page, text in zip(pages, texts, strict=True) if wanted and wanted in text]
    return found, texts.count("")


def marked_text(path: Path, version: str, page: int, phrase: str) -> dict[str, Any]:
    """A page's text in `pieces`, of which every second holds the phrase, and those words' `boxes`."""
    size, words = page_words(path, page, version)
    marked = _positions([word.text for word in words], phrase)
    pieces = [""] if 0 in marked else []
    for _, run in groupby(range(len(words)), key=marked.__contains__):
        pieces.append("".join(words[at].text + words[at].gap for at in run))

    return {"pieces": pieces, "size": size, "boxes": [words[at].box for at in sorted(marked)]}


def _positions(words: list[str], phrase: str) -> set[int]:
    """Of the words that the phrase touches, wherever it stands."""
    kept = {at: plain for at, word in enumerate(words) if (plain := _searchable(word))}
    places, starts = list(kept), list(accumulate((len(word) + 1 for word in kept.values()), initial=0))
    wanted = _searchable(phrase)
    found = re.finditer(re.escape(wanted), " ".join(kept.values())) if wanted else ()
    spans = ((bisect_right(starts, one.start()) - 1, bisect_right(starts, one.end() - 1)) for one in found)
    return {at for first, stop in spans for at in places[first:stop]}


@functools.lru_cache(maxsize=4096)
def _searchable_page(path: Path, version: str, page: int) -> str:
    return _searchable(" ".join(word.text for word in page_words(path, page, version)[1]))


def _searchable(text: str) -> str:
    """As it would be typed: without case, ligatures, typographic signs and line breaks."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN_SIGNS).split())
