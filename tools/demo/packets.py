"""The splitting benchmark's PDFs and truth: loan files bound from invented documents."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import pymupdf

from pagelens.media.scanner import scanned
from pagelens.runners.output import write_csv, write_json
from pagelens.storage import write_atomic
from pagelens.tools.demo.issuer import Issuer, invent_issuer
from pagelens.tools.demo.kinds import SEGMENT_KINDS, SegmentKind
from pagelens.tools.demo.page import Page
from pagelens.tools.demo.pdf import Binder, rendered
from pagelens.tools.demo.scanner import recognise, scan

_ISSUERS_PER_KIND = 7
_RUN_SHARE = 0.3
_OCR_SHARE = 0.6
_SCAN_DPI, _FAX_DPI = 110, 100


class Packet(NamedTuple):
    page_count: int
    scanned_shares: tuple[float, ...] = (0, 0, 0.1, 0.2)
    """One of these is the chance that a segment is scanned. A scan takes ten times the bytes."""
    has_fax: bool = False
    """Whether a faxed copy of it is a further document."""
    is_labelled: bool = True


def short_packets(count: int, fax_every: int, *, is_labelled: bool = True) -> list[Packet]:
    """Of 10 to 20 pages. Many short files bound an error rate better than a few long ones."""
    return [
        Packet(10 + 7 * place % 11, has_fax=place % fax_every == 0, is_labelled=is_labelled)
        for place in range(1, count + 1)
    ]


LONG_PACKETS = [
    Packet(page_count, (0.05, 0.15, 0.2, 0.45))
    for page_count in (36, 12, 58, 24, 120, 10, 44, 18, 72, 28, 14, 32)
]
PACKETS = [*LONG_PACKETS, *short_packets(138, 7), *short_packets(6, 7, is_labelled=False)]


class BoundPage(NamedTuple):
    """What the generator knows of a page, whatever a scan has left of its text."""

    document: str
    number: int
    kind: str
    issuer: str
    lines: list[str]
    is_scanned: bool
    has_text: bool


def write_packets(
    folder: Path, seed: int | str, packets: Sequence[Packet] = PACKETS
) -> list[list[BoundPage]]:
    """Returns the pages of each packet."""
    rng = Random(f"issuers {seed}")
    issuers = {
        kind: [invent_issuer(rng, kind.trade) for _ in range(_ISSUERS_PER_KIND)] for kind in SEGMENT_KINDS
    }
    attributes, every_packet = [], []
    for number, packet in enumerate(packets, 1):
        name, rng = f"loan-file-{number:02}", Random(f"packet {seed} {number}")
        pdf, segments, pages = _bind(name, packet, issuers, rng)
        copies = [(name, "clean", pdf, pages)]
        if packet.has_fax:
            pictures = [page._replace(is_scanned=True, has_text=False) for page in pages]
            copies.append((f"{name}-fax", "fax", _faxed(pdf, rng), pictures))
        for document, condition, content, shown in copies:
            _write_document(folder, document, content, packet, segments)
            attributes.append((document, condition, name, *_attributes(shown)))
        every_packet.append(pages)
    write_csv(
        folder / "attributes.csv", ("document", "condition", "packet", "scans", "text layer"), attributes
    )
    return every_packet


def _attributes(pages: Sequence[BoundPage]) -> tuple[str, str]:
    """How much of a document is scanned, and whether all its pages have text."""
    scans = "a fifth or more" if 5 * sum(page.is_scanned for page in pages) >= len(pages) else "under a fifth"
    return scans, "complete" if all(page.has_text for page in pages) else "has gaps"


def _write_document(
    folder: Path, name: str, pdf: bytes, packet: Packet, segments: Sequence[Mapping[str, object]]
) -> None:
    write_atomic(folder / "pdfs" / f"{name}.pdf", pdf)
    known = {"file_name": f"{name}.pdf", "page_count": packet.page_count, "pdf_path": f"pdfs/{name}.pdf"}
    truth = {"sub_documents": segments} if packet.is_labelled else {}
    write_json(folder / "inputs" / f"{name}.json", known | truth)


def _bind(
    name: str, packet: Packet, issuers: Mapping[SegmentKind, Sequence[Issuer]], rng: Random
) -> tuple[bytes, list[dict[str, object]], list[BoundPage]]:
    """The PDF, its true segments and its pages."""
    binder = Binder()
    scanned_share = rng.choice(packet.scanned_shares)
    segments, bound = list[dict[str, object]](), list[BoundPage]()
    for kind, pages in _documents(packet.page_count, issuers, rng):
        is_scanned, has_ocr = rng.random() < scanned_share, rng.random() < _OCR_SHARE
        start, has_text = len(bound) + 1, has_ocr or not is_scanned
        for page in pages:
            if is_scanned:
                picture = scan(page.sheet, rng, dpi=_SCAN_DPI, drift=0.006)
                binder.add_scan(picture, recognise(page.sheet, rng) if has_ocr else [])
            else:
                binder.add_sheet(page.sheet)
            lines = [text.words for text in page.sheet.texts]
            bound.append(
                BoundPage(name, len(bound) + 1, kind.name, page.issuer.name, lines, is_scanned, has_text)
            )
        segments.append({"type": kind.name, "start_page": start, "end_page": len(bound)})
    return binder.to_bytes(), segments, bound


def _faxed(pdf: bytes, rng: Random) -> bytes:
    """As the condition `fax` of `pagelens assemble`: pictures with no text."""
    binder = Binder()
    with pymupdf.open(stream=pdf) as document:
        for page in document.pages():
            binder.add_scan(scanned(rendered(page, _FAX_DPI), rng, drift=0.01), [])
    return binder.to_bytes()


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
