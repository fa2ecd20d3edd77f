"""Starts a segment where a page's header has more ink than the previous page's, or its footer differs.

It needs no text, so it is the only rule that splits plain scans. It merges neighbours that look alike, and
adds a boundary wherever the layout changes within a segment.
"""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np
import pymupdf
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter

from pagelens.runners.splitting.rules.entries import Entry, entries_from_starts
from pagelens.runners.splitting.rules.text import read_lines
from pagelens.runners.splitting.rules.vocabulary import Vocabulary

_WIDTH, _HEIGHT = 153, 198
_HEAD, _FOOT = slice(0, _HEIGHT // 9), slice(-_HEIGHT // 14, None)
_NEW_INK_SHARE = 0.4

Ink = NDArray[np.bool_]


def split(pdf: Path, taxonomy: Mapping[str, str]) -> list[Entry]:
    with pymupdf.open(pdf) as document:
        inks = [_ink(page) for page in document.pages()]
    evidence = [1.0, *(_novelty(before, after) for before, after in pairwise(inks))]
    return entries_from_starts(read_lines(pdf), evidence[: len(inks)], Vocabulary(taxonomy))


def _ink(page: pymupdf.Page) -> Ink:
    scale = pymupdf.Matrix(_WIDTH / page.rect.width, _HEIGHT / page.rect.height)
    picture = page.get_pixmap(matrix=scale, colorspace=pymupdf.csGRAY)
    grey = np.frombuffer(picture.samples, np.uint8).reshape(picture.height, picture.width)
    return grey[:_HEIGHT, :_WIDTH] < 225


def _novelty(before: Ink, after: Ink) -> float:
    """From 0 to 1, and a half where the share of new ink just suffices."""
    head_grew = after[_HEAD].sum() > before[_HEAD].sum()
    margins = (_HEAD, _FOOT) if head_grew else (_FOOT,)
    share = max(_new_share(before[margin], after[margin]) for margin in margins)
    return float(np.interp(share, [0, _NEW_INK_SHARE, 1], [0, 0.5, 1]))


def _new_share(before: Ink, after: Ink) -> float:
    """The share of ink that has no ink near it on the previous page. The margin allows for shifted scans."""
    return float((after & ~maximum_filter(before, size=5)).sum() / max(after.sum(), 1))
