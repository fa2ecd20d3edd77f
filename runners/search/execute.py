"""Writing a search model's rankings."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pagelens.runners.output import write_csv
from pagelens.runners.search.corpus import Corpus
from pagelens.runners.search.models import Searcher
from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.progress import advance

DEPTH = 100


def write_rankings(folder: Path, search: Searcher, corpus: Corpus, work: Path, depth: int = DEPTH) -> None:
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
