"""The kinds of search model. A new kind is a subclass of `SearchFamily`, listed in `FAMILIES`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from pagelens.runners.output import write_csv
from pagelens.runners.run import located
from pagelens.runners.search.corpus import Corpus
from pagelens.runners.search.encoder import TextEncoder
from pagelens.runners.work import Family, Order
from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.progress import advance
from pagelens.scoring.core.run_record import Model

DEPTH = 100

Searcher = Callable[[Sequence[str], Sequence[str], Path], Iterator[Floats]]
"""From queries, pages and a folder for its work to every page's score for each query."""

Writer = Callable[[Path, Corpus, Path], None]
"""Takes the folder for a model's rankings, the corpus, and a folder for its work."""


class SearchFamily(Family, ABC):
    @abstractmethod
    def load(self, model: Model) -> Writer: ...


class Bm25(SearchFamily):
    names = ("bm25",)
    choices = "bm25"

    def load(self, model: Model) -> Writer:
        return partial(write_rankings, bm25_scores)


class Dense(SearchFamily):
    prefix = "text"
    choices = "text:<name or folder>"
    libraries = ("sentence_transformers",)

    def plan(self, model: Model, order: Order) -> Model:
        options = {"encoder": located(model.name.partition(":")[2])}
        return super().plan(model, order).model_copy(update={"options": options})

    def load(self, model: Model) -> Writer:
        return partial(write_rankings, TextEncoder(model.options["encoder"]).scores)


FAMILIES = (Bm25(), Dense())


def bm25_scores(queries: Sequence[str], pages: Sequence[str], _work: Path) -> Iterator[Floats]:
    """BM25 as bm25s has it by default: Lucene's formula, English stop words and no stemming.

    How rare a word is, is counted among these pages.
    """
    import bm25s

    corpus = bm25s.tokenize(list(pages), return_ids=False, show_progress=False)
    index = bm25s.BM25()
    if has_words := any(corpus):
        index.index(corpus, show_progress=False)
    for words in bm25s.tokenize(list(queries), return_ids=False, show_progress=False):
        yield index.get_scores(words) if words and has_words else np.zeros(len(pages))


def write_rankings(search: Searcher, folder: Path, corpus: Corpus, work: Path, depth: int = DEPTH) -> None:
    def rows() -> Iterator[tuple[str, ...]]:
        ids, done, total = corpus.catalogue.ids, 0, corpus.query_count
        for scope in corpus.scopes:
            found = search(corpus.words_of(scope), [corpus.texts[page] for page in scope.pages], work)
            for query, scores in zip(scope.queries, found, strict=True):
                for rank, place in enumerate(_best(scores, depth).tolist(), 1):
                    yield ids[query], str(rank), ids[scope.pages[place]], f"{scores[place]:.4f}"
                done += 1
                advance(f"{folder.name}, queries", done, total)

    write_csv(folder / "rankings.csv", ("query", "rank", "id", "score"), rows())


def _best(scores: Floats, depth: int) -> Ints:
    """Best first, and of tied pages the later one first. A page without a finite score is left out."""
    least = np.partition(scores, -depth)[-depth] if len(scores) > depth else -np.inf
    kept = np.flatnonzero((scores >= least) & np.isfinite(scores))
    return kept[np.argsort(scores[kept], kind="stable")[::-1][:depth]]
