"""What a search benchmark asks, and the text of the pages that each query searches."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pagelens import storage
from pagelens.media.render import page_text
from pagelens.media.sources import PictureError, image_source
from pagelens.scoring.core.notes import InputError, examples
from pagelens.scoring.core.progress import advance
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.records import Catalogue

_EVERY_DOCUMENT = ""


class Scope(NamedTuple):
    """Some queries, and the pages that they search. Both are positions in the catalogue."""

    queries: list[int]
    pages: list[int]


@dataclass(frozen=True)
class Corpus:
    catalogue: Catalogue
    scopes: list[Scope]
    texts: dict[int, str]
    """By page that is searched. Empty where it has none."""
    unreadable: dict[int, str]
    """For each page whose file could not be read, the reason."""
    wordless_queries: list[int]
    """Queries that were asked for, and have no text to search with."""

    @property
    def query_count(self) -> int:
        return sum(len(scope.queries) for scope in self.scopes)

    def remarks(self) -> Iterator[str]:
        """What a search by text cannot reach."""
        ids = self.catalogue.ids
        blank = [ids[page] for page, text in self.texts.items() if not text and page not in self.unreadable]
        share = f"Pages without text: {len(blank):,} of {len(self.texts):,}."
        yield f"{share} No words can find them until they have OCR: {examples(blank)}." if blank else share
        if wordless := [ids[query] for query in self.wordless_queries]:
            yield f"Queries without text, which get no results: {len(wordless):,}, {examples(wordless)}."
        if self.unreadable:
            yield f"Pages whose file cannot be read: {len(self.unreadable):,}."

    def words_of(self, scope: Scope) -> list[str]:
        return [self.catalogue.queries[query].text for query in scope.queries]

    @cached_property
    def version(self) -> str:
        """Changes with anything that the rankings depend on."""
        asked = [(scope, self.words_of(scope)) for scope in self.scopes]
        return storage.digest(ascii((self.catalogue.ids, asked, self.texts)))


def read_corpus(benchmark: ImageBenchmark) -> Corpus:
    """For the judged queries of the benchmark, or of its slice."""
    catalogue = benchmark.catalogue
    judged = benchmark.judgements.queries.tolist() if benchmark.judgements else []
    worded = {query: None for query in judged if query in catalogue.query_titles}
    if not worded:
        raise InputError(
            "No judged query has a text to search with. List each one's id and text in queries.csv.",
            benchmark.folder,
        )
    scopes = _scopes(benchmark, list(worded))
    pages = sorted({page for scope in scopes for page in scope.pages})
    texts, unreadable = dict.fromkeys(pages, ""), {}
    for done, page in enumerate(pages):
        if page not in catalogue.texts:  # only a file takes time
            advance("Reading the pages", done, len(pages))
        try:
            texts[page] = _text_of(benchmark, page).strip()
        except PictureError as error:
            unreadable[page] = str(error)
    advance("Reading the pages", len(pages), len(pages))
    if not any(texts.values()):
        why = next(iter(unreadable.values()), "Scans need OCR first.")
        raise InputError(
            f"No page has text, in a PDF, in pages.csv or in corpus.jsonl. {why}",
            benchmark.folder,
        )
    return Corpus(catalogue, scopes, texts, unreadable, [query for query in judged if query not in worded])


def _scopes(benchmark: ImageBenchmark, queries: list[int]) -> list[Scope]:
    catalogue = benchmark.catalogue
    asked = defaultdict[str, list[int]](list)
    for query in queries:
        asked[catalogue.queries[query].document].append(query)
    pages = catalogue.document_pages | {_EVERY_DOCUMENT: list(catalogue.positions.values())}
    if unknown := [document for document in asked if document not in pages]:
        raise InputError(
            f"Queries name documents that have no pages: {examples(unknown)}. "
            "Write each as the document column of pages.csv does.",
            benchmark.folder,
        )
    return [Scope(own, pages[document]) for document, own in asked.items()]


def _text_of(benchmark: ImageBenchmark, page: int) -> str:
    catalogue = benchmark.catalogue
    if page in catalogue.texts or not (catalogue.paths and catalogue.paths[page]):
        return catalogue.texts.get(page, "")
    source, number = image_source(benchmark, page)
    assert source.path is not None
    return page_text(source.path, number, source.version)
