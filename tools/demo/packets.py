"""The splitting benchmark: loan files bound from invented documents, and what the splitters make of them."""

import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from pagelens.runners.output import write_csv, write_json
from pagelens.runners.splitting.rules import SPLITTERS
from pagelens.storage import write_atomic
from pagelens.tools.demo import RESULTS
from pagelens.tools.demo.issuer import Issuer, invent_issuer
from pagelens.tools.demo.kinds import SEGMENT_KINDS, SegmentKind
from pagelens.tools.demo.page import Page
from pagelens.tools.demo.pdf import Binder
from pagelens.tools.demo.scanner import recognise, scan

PAGE_COUNTS = (36, 12, 58, 24, 120, 10, 44, 18, 72, 28, 14, 32)
_ISSUERS_PER_KIND = 7
_RUN_SHARE = 0.3
_SCANNED_SHARES = (0.05, 0.15, 0.2, 0.45)
_OCR_SHARE = 0.6
_SCAN_DPI = 110


class BoundPage(NamedTuple):
    """What the generator knows of a page, whatever a scan has left of its text."""

    document: str
    number: int
    kind: str
    issuer: str
    lines: list[str]
    is_scanned: bool
    has_text: bool


def write_packets(folder: Path, seed: int, page_counts: Sequence[int] = PAGE_COUNTS) -> list[BoundPage]:
    rng = Random(f"issuers {seed}")
    issuers = {
        kind: [invent_issuer(rng, kind.trade) for _ in range(_ISSUERS_PER_KIND)] for kind in SEGMENT_KINDS
    }
    _write_config(folder)
    attributes, every_page = [], list[BoundPage]()
    for number, page_count in enumerate(page_counts, 1):
        pdf = folder / "pdfs" / f"loan-file-{number:02}.pdf"
        pages = _write_document(folder, pdf, page_count, issuers, Random(f"packet {seed} {number}"))
        attributes.append((pdf.stem, *_attributes(pages)))
        every_page += pages
        _write_results(folder, pdf)
    write_csv(folder / "attributes.csv", ("document", "scans", "text layer"), attributes)
    return every_page


def _attributes(pages: Sequence[BoundPage]) -> tuple[str, str]:
    """How much of a document is scanned, and whether all its pages have text."""
    scans = "a fifth or more" if 5 * sum(page.is_scanned for page in pages) >= len(pages) else "under a fifth"
    return scans, "complete" if all(page.has_text for page in pages) else "has gaps"


def _write_config(folder: Path) -> None:
    config = {
        "name": "Loan files (synthetic)",
        "description": "A synthetic benchmark: files of invented paperwork, some of it scanned, "
        "split by three simple rule-based splitters.",
        "synthetic": True,
        "instructions": "Split this loan file into its documents. Keep neighbours of one type apart, "
        "and keep an appendix with the document that it belongs to.",
        "subdocuments": [
            {"name": kind.name, "description": kind.description, "allow_multiple_instances": True}
            for kind in SEGMENT_KINDS
        ],
        "prices": {
            "page-numbers": {"page": 0.01},
            "title-keywords": {"page": 0.002},
            "layout-change": {"page": 0.005},
        },
        "review_cost": 0.25,
        "currency": "$",
        "example_prices": True,
    }
    write_json(folder / "benchmark_config.json", config)


def _write_document(
    folder: Path, pdf: Path, page_count: int, issuers: Mapping[SegmentKind, Sequence[Issuer]], rng: Random
) -> list[BoundPage]:
    binder = Binder()
    scanned_share = rng.choice(_SCANNED_SHARES)
    sub_documents = []
    bound: list[BoundPage] = []
    for kind, pages in _documents(page_count, issuers, rng):
        scanned, has_ocr = rng.random() < scanned_share, rng.random() < _OCR_SHARE
        start, has_text = len(bound) + 1, has_ocr or not scanned
        for page in pages:
            if scanned:
                picture = scan(page.sheet, rng, dpi=_SCAN_DPI, drift=0.006)
                binder.add_scan(picture, recognise(page.sheet, rng) if has_ocr else [])
            else:
                binder.add_sheet(page.sheet)
            lines = [text.words for text in page.sheet.texts]
            bound.append(
                BoundPage(pdf.stem, len(bound) + 1, kind.name, page.issuer.name, lines, scanned, has_text)
            )
        sub_documents.append({"type": kind.name, "start_page": start, "end_page": len(bound)})
    write_atomic(pdf, binder.to_bytes())
    truth = {
        "file_name": pdf.name,
        "page_count": page_count,
        "pdf_path": pdf.relative_to(folder).as_posix(),
        "sub_documents": sub_documents,
    }
    write_json(folder / "inputs" / f"{pdf.stem}.json", truth)
    return bound


def _documents(
    page_count: int, issuers: Mapping[SegmentKind, Sequence[Issuer]], rng: Random
) -> Iterator[tuple[SegmentKind, list[Page]]]:
    """Every kind comes up before any returns. Short kinds may come in runs, like three months' statements."""
    remaining = page_count
    while True:
        for kind in rng.sample(SEGMENT_KINDS, len(SEGMENT_KINDS)):
            issuer = rng.choice(issuers[kind])
            in_run = min(kind.lengths) == 1 and rng.random() < _RUN_SHARE
            for _ in range(rng.randint(2, 3) if in_run else 1):
                length = min(rng.choice(kind.lengths), remaining)
                yield kind, kind.compose(issuer, rng, length)
                remaining -= length
                if not remaining:
                    return


def _write_results(folder: Path, pdf: Path) -> None:
    taxonomy = {kind.name: kind.description for kind in SEGMENT_KINDS}
    for model, split in SPLITTERS.items():
        started = time.perf_counter()
        result = {
            "file": {"filename": pdf.name, "mime_type": "application/pdf"},
            "model": model,
            "output": split(pdf, taxonomy),
            "seconds": round(time.perf_counter() - started, 4),
        }
        write_json(folder / RESULTS / model / f"{pdf.stem}.json", result)
