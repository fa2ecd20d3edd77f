"""The kinds of search model. A new kind is a subclass of `SearchFamily`, listed in `FAMILIES`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from pagelens.runners.output import write_csv
from pagelens.runners.run import located
from pagelens.runners.search.bm25 import bm25_scores
from pagelens.runners.search.corpus import Corpus
from pagelens.runners.search.encoder import TextEncoder
from pagelens.runners.work import Console, Family, Order
from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.progress import advance
from pagelens.scoring.core.run_record import Model

DEPTH = 100

Searcher = Callable[[Sequence[str], Sequence[str], Path], Iterator[Floats]]
"""From queries, pages and a folder for its work to every page's score for each query."""


class SearchFamily(Family, ABC):
    @abstractmethod
    def load(self, model: Model, console: Console) -> Searcher: ...


class Bm25(SearchFamily):
    names = ("bm25",)
    choices = "bm25"

    def load(self, model: Model, console: Console) -> Searcher:
        return bm25_scores


class Dense(SearchFamily):
    prefix = "text"
    choices = "text:<name or folder>"
    libraries = ("sentence_transformers",)
    parameters: ClassVar[Mapping[str, Any]] = {"query_prefix": str, "passage_prefix": str}

    def plan(self, model: Model, order: Order) -> Model:
        options = {"encoder": located(model.name.partition(":")[2])}
        return super().plan(model, order).model_copy(update={"options": options})

    def load(self, model: Model, console: Console) -> Searcher:
        encoder = TextEncoder(model.options["encoder"], **model.params)
        is_e5 = re.search(r"\be5-(small|base|large)\b(?!-instruct)", Path(encoder.name).name)
        if is_e5 and not (model.params or encoder.query_prefix):
            console.warn(
                f"{model.name} runs without prefixes, but e5 was trained with them. "
                "Add --param 'query_prefix=query: ' --param 'passage_prefix=passage: '."
            )
        return encoder.scores


FAMILIES = (Bm25(), Dense())


def write_rankings(search: Searcher, folder: Path, corpus: Corpus, work: Path) -> list[str]:
    """Returns the queries that found no page."""
    ids, total = corpus.catalogue.ids, corpus.query_count
    fruitless = []

    def rows() -> Iterator[tuple[str, ...]]:
        done = 0
        for scope in corpus.scopes:
            found = search(corpus.words_of(scope), [corpus.texts[page] for page in scope.pages], work)
            for query, scores in zip(scope.queries, found, strict=True):
                if not (best := _best(scores).tolist()):
                    fruitless.append(ids[query])
                for rank, place in enumerate(best, 1):
                    yield ids[query], str(rank), ids[scope.pages[place]], f"{scores[place]:.4f}"
                done += 1
                advance(f"{folder.name}, queries", done, total)

    write_csv(folder / "rankings.csv", ("query", "rank", "id", "score"), rows())
    return fruitless


def _best(scores: Floats) -> Ints:
    """Best first, and of tied pages the later one first. A page without a finite score is left out."""
    kept = np.flatnonzero(np.isfinite(scores))
    if len(kept) > DEPTH:
        kept = kept[scores[kept] >= np.partition(scores[kept], -DEPTH)[-DEPTH]]
    return kept[np.argsort(scores[kept], kind="stable")[::-1][:DEPTH]]
