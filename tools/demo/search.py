"""The search benchmark: questions about the loan files, judged by what the generator printed on each page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pagelens.runners.output import write_csv, write_json
from pagelens.runners.search.corpus import read_corpus
from pagelens.runners.search.models import FAMILIES, write_rankings
from pagelens.runners.work import Console, find_family
from pagelens.scoring.core.run_record import Model
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.folder import open_truth
from pagelens.storage import write_atomic
from pagelens.tools.demo import RESULTS
from pagelens.tools.demo.packets import BoundPage

MODELS = {"bm25": "bm25", "all-MiniLM-L6-v2": "text:sentence-transformers/all-MiniLM-L6-v2"}
_CONFIG = {
    "name": "Loan file search",
    "description": "Generated questions about the pages of twelve loan files, "
    "searched by BM25 and by a small text encoder.",
    "synthetic": True,
    "names": {"bm25": "Keyword search", "all-MiniLM-L6-v2": "Semantic search"},
}
_QUERIES_PER_KIND = 6
_WORDINGS = ("literal", "paraphrased")


class Question(NamedTuple):
    marker: str
    """How a line begins that is printed only on a page with the answer."""
    literal: str
    paraphrased: str


QUESTIONS = {
    "Application form": Question(
        "Declaration",
        "Declaration and signature of applicant, {}",
        "Where does the borrower swear to {} that everything is true?",
    ),
    "Bank statement": Question(
        "Closing balance", "Closing balance at {}", "How much money was left at {} when the month ended?"
    ),
    "Pay slip": Question("Net pay", "Net pay from {}", "What wages did the worker at {} take home?"),
    "Invoice": Question("Total due", "Total due to {}", "How much does the buyer owe {} altogether?"),
    "Letter": Question("Our ref.", "Our ref. in a letter from {}", "On which day did {} write to us?"),
    "Contract": Question(
        "Signed by the parties", "Signed by the parties, {}", "Where did both sides execute the deal with {}?"
    ),
    "Insurance policy": Question(
        "Annual premium", "Annual premium of {}", "What does it cost each year to be protected by {}?"
    ),
    "Valuation report": Question(
        "Inspected", "Property inspected by {}", "When did someone from {} visit the building?"
    ),
}


def write_search(folder: Path, pages: Sequence[BoundPage], seed: int) -> None:
    """The truth. Its pages are those of the PDFs in `packets`, beside this folder."""
    write_json(folder / "benchmark_config.json", _CONFIG)
    rows = ((_id(page), f"../packets/pdfs/{page.document}.pdf", str(page.number)) for page in pages)
    write_csv(folder / "pages.csv", ("id", "path", "page"), rows)
    queries, qrels = [], list[str]()
    for number, (row, grades) in enumerate(_queries(pages, Random(f"search {seed}")), 1):
        queries.append((f"q{number:02}", *row))
        qrels += [f"q{number:02} 0 {page} {grade}\n" for page, grade in grades.items()]
    write_csv(folder / "queries.csv", ("id", "text", "wording", "type", "scans"), queries)
    write_atomic(folder / "qrels.txt", "".join(qrels))


def write_search_results(folder: Path) -> None:
    corpus = read_corpus(open_truth(folder).require(ImageBenchmark, "A search"))
    with TemporaryDirectory() as work:
        for label, name in MODELS.items():
            model = Model(name=name, options={"encoder": name.partition(":")[2]})
            search = find_family(FAMILIES, name).load(model, Console())
            write_rankings(search, folder / RESULTS / label, corpus, Path(work))


def _queries(pages: Sequence[BoundPage], rng: Random) -> Iterator[tuple[tuple[str, ...], dict[str, int]]]:
    """A page with the answer has grade 2, and the rest of its segment 1. Another issuer's answer has 0."""
    for kind, question in QUESTIONS.items():
        issued = defaultdict[str, list[BoundPage]](list)
        for page in pages:
            if page.kind == kind:
                issued[page.issuer].append(page)
        answers = [page for own in issued.values() for page in own if _prints(page, question.marker)]
        issuers = rng.sample(sorted(issued), min(len(issued), _QUERIES_PER_KIND))
        for turn, issuer in enumerate(issuers, rng.randrange(2)):
            own = [page for page in answers if page.issuer == issuer]
            grades = {_id(page): 0 for page in answers} | {_id(page): 1 for page in issued[issuer]}
            grades |= {_id(page): 2 for page in own}
            text = (question.literal, question.paraphrased)[turn % 2].format(issuer)
            scans = "an answer is scanned" if any(page.is_scanned for page in own) else "none"
            yield (text, _WORDINGS[turn % 2], kind, scans), grades


def _prints(page: BoundPage, marker: str) -> bool:
    return any(line.casefold().startswith(marker.casefold()) for line in page.lines)


def _id(page: BoundPage) -> str:
    return f"{page.document}-p{page.number}"
