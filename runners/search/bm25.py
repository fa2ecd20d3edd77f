"""BM25, as bm25s has it by default: Lucene's formula, English stop words and no stemming."""

from collections.abc import Iterator, Sequence

import numpy as np

from pagelens.scoring.core.arrays import Floats


def bm25_scores(queries: Sequence[str], pages: Sequence[str]) -> Iterator[Floats]:
    """For each query, every page's score. How rare a word is, is counted among these pages."""
    import bm25s

    corpus = bm25s.tokenize(list(pages), return_ids=False, show_progress=False)
    index = bm25s.BM25()
    if has_words := any(corpus):
        index.index(corpus, show_progress=False)
    for words in bm25s.tokenize(list(queries), return_ids=False, show_progress=False):
        yield index.get_scores(words) if words and has_words else np.zeros(len(pages))
