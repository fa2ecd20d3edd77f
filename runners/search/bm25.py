"""BM25 from bm25s, on the words of any script."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import regex

from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.progress import advance

_UNSPACED = r"[\w&&[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
_WORD = rf"[\w--{_UNSPACED}]+"  # unlike that of `re`, this \w takes vowel signs, as in Hindi
_RUNS = regex.compile(rf"({_UNSPACED}+)|({_WORD}(?:[-\u2010-\u2013\u2212]{_WORD})*)", regex.V1)
_PARTS = regex.compile(r"\w+")
_IDEOGRAPH = regex.compile(r"\p{Han}")
_INVISIBLE = regex.compile(r"[\u00ad\u200c\u200d\u2060]")  # soft hyphens and joiners
_PAGES_PER_STEP = 2000


def words(text: str) -> Iterator[str]:
    """What a text is searched by. For plain English these are the words of bm25s, and codes such as W-2.

    >>> list(words("Oﬃce W-2, 1099-B 源泉税"))
    ['office', 'w2', '1099', '1099b', '源泉', '泉税', '源', '泉', '税']
    """
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    for unspaced, hyphenated in _RUNS.findall(plain):
        yield from map("".join, pairwise(unspaced))
        yield from _IDEOGRAPH.findall(unspaced)
        parts = _PARTS.findall(hyphenated)
        yield from (part for part in parts if len(part) > 1)
        # A single character is no word, so it is kept with its neighbour. A range such as 2-3 is not 23.
        yield from (a + b for a, b in pairwise(parts) if 1 in (len(a), len(b)) and not (a + b).isdigit())


def bm25_scores(queries: Sequence[str], pages: Sequence[str], _work: Path) -> Iterator[Floats]:
    """Lucene's formula, English stop words and no stemming. A page with none of a query's words has no score.

    How rare a word is, is counted among these pages.
    """
    import bm25s

    vocabulary: dict[str, int] = {}
    stop_words = frozenset(bm25s.stopwords.STOPWORDS_EN)

    @lru_cache(maxsize=2**18)  # most of what stands between two spaces has been seen before
    def codes(piece: str) -> list[int]:
        kept = (word for word in words(piece) if word not in stop_words)
        return [vocabulary.setdefault(word, len(vocabulary)) for word in kept]

    corpus = []
    for page in pages:
        corpus.append(list(chain.from_iterable(map(codes, page.split()))))
        _tell("Finding the words", len(corpus), len(pages))
    index = bm25s.BM25()
    if vocabulary:
        index.index((_Watched(corpus), vocabulary), show_progress=False)
    for query in queries:
        known = [word for word in words(query) if word in vocabulary]
        scores = index.get_scores(known) if known else np.zeros(len(pages))
        yield np.where(scores > 0, scores, -np.inf)


class _Watched(list[list[int]]):
    """Pages that tell how far bm25s has gone through them, since it takes no listener."""

    passes = 0

    def __iter__(self) -> Iterator[list[int]]:
        self.passes += 1
        task = f"Building the index, pass {self.passes}"
        for done, page in enumerate(super().__iter__(), 1):
            yield page
            _tell(task, done, len(self))


def _tell(task: str, done: int, total: int) -> None:
    """The count of queries is enough for a short document."""
    if total > _PAGES_PER_STEP and (done % _PAGES_PER_STEP == 0 or done == total):
        advance(task, done, total)
