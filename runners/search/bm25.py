"""BM25 with the defaults of bm25s, on the words of any script."""

import math
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import regex

from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.progress import advance

_UNSPACED = r"[\w&&[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
_WORD = rf"[\w--{_UNSPACED}]+"  # unlike that of `re`, this \w takes vowel signs, as in Hindi
_RUNS = regex.compile(rf"({_UNSPACED}+)|({_WORD}(?:[-\u2010-\u2013\u2212]{_WORD})*)", regex.V1)
_PARTS = regex.compile(r"\w+")
_IDEOGRAPH = regex.compile(r"\p{Han}")
_INVISIBLE = regex.compile(r"[\u00ad\u200c\u200d\u2060]")  # soft hyphens and joiners
_STOP_WORDS = frozenset(
    _PARTS.findall(
        "a an and are as at be but by for if in into is it no not of on or such that the their then there "
        "these they this to was will with"
    )
)
_K1, _B = 1.5, 0.75
_PAGES_PER_STEP = 2000


def words(text: str) -> Iterator[str]:
    """What a text is searched by. For plain English these are the words of bm25s, and codes such as W-2.

    >>> list(words("Oﬃce W-2, 1099-B 源泉税"))
    ['office', 'w2', '1099', '1099b', '源泉', '泉税', '源', '泉', '税']
    """
    if (bare := text.strip(".,")).isascii() and bare.isalnum() and len(bare) > 1:  # the usual case, quickly
        yield bare.lower()
        return
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    for unspaced, hyphenated in _RUNS.findall(plain):
        yield from map("".join, pairwise(unspaced))
        yield from _IDEOGRAPH.findall(unspaced)
        parts = _PARTS.findall(hyphenated)
        yield from (part for part in parts if len(part) > 1)
        # A single character is no word, so it is kept with its neighbour. A range such as 2-3 is not 23.
        yield from (a + b for a, b in pairwise(parts) if 1 in (len(a), len(b)) and not (a + b).isdigit())


class _Vocabulary(dict[str, tuple[int, ...]]):
    """The words' codes for each piece of text between spaces. Most pieces recur, and are cut only once."""

    def __init__(self) -> None:
        self.codes: dict[str, int] = {}

    def __missing__(self, piece: str) -> tuple[int, ...]:
        kept = [word for word in words(piece) if word not in _STOP_WORDS]
        self[piece] = found = tuple([self.codes.setdefault(word, len(self.codes)) for word in kept])
        return found


def bm25_scores(queries: Sequence[str], pages: Sequence[str], _work: Path) -> Iterator[Floats]:
    """Lucene's formula. A page with none of a query's words has no score.

    How rare a word is, is counted among these pages. bm25s gives the same scores, but builds its index
    in a Python loop that is slower and tells no progress.
    """
    codes, counts, lengths = _counted(pages)
    damping = _K1 * (1 - _B + _B * lengths / (lengths.mean() or 1))
    for query in queries:
        scores = np.zeros(len(pages))
        for code in (codes[word] for word in words(query) if word in codes):
            own = slice(*counts.indptr[code : code + 2])
            found, times = counts.indices[own], counts.data[own]
            rarity = math.log1p((len(pages) - len(found) + 0.5) / (len(found) + 0.5))
            scores[found] += rarity * times / (times + damping[found])
        yield np.where(scores > 0, scores, -np.inf)


def _counted(pages: Sequence[str]) -> tuple[dict[str, int], Any, Ints]:
    """Each word's column, a sparse matrix of how often each page has each word, and the pages' lengths."""
    from scipy import sparse

    vocabulary, tokens, ends = _Vocabulary(), array("i"), [0]
    for done, page in enumerate(pages, 1):
        tokens.extend(chain.from_iterable(map(vocabulary.__getitem__, page.split())))
        ends.append(len(tokens))
        if len(pages) > _PAGES_PER_STEP and (done % _PAGES_PER_STEP == 0 or done == len(pages)):
            advance("Indexing the pages", done, len(pages))
    entries = (np.ones(len(tokens), np.int32), np.asarray(tokens), np.array(ends))
    counts = sparse.csr_array(entries, shape=(len(pages), len(vocabulary.codes))).tocsc()
    counts.sum_duplicates()
    return vocabulary.codes, counts, np.diff(ends)
