"""What a correction was made on, so that it is noticed when the truth files or the PDF change under it."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from pagelens import storage
from pagelens.scoring.common.memo import memoised
from pagelens.scoring.corrections.log import Correction
from pagelens.scoring.readers.formats.memory import file_version
from pagelens.scoring.splitting.records import Document, Segment, SplitBenchmark

if TYPE_CHECKING:
    from pagelens.scoring.discovery import AnyBenchmark

Truth = tuple[Segment, ...] | str
"""A document's segments, or an image's label."""

_DIGITS = 16


def filed(benchmark: "AnyBenchmark", item: str) -> Truth:
    """What the truth files say of an item, before corrections and the label map. Empty if nothing."""
    if isinstance(benchmark, SplitBenchmark):
        document = _filed_documents(benchmark).get(item)
        return document.truth if document else ()
    catalogue = (benchmark.saved or benchmark).catalogue
    return catalogue.class_name(catalogue.positions[item]) if item in catalogue.positions else ""


def stamped(benchmark: "AnyBenchmark", correction: Correction) -> Correction:
    """A new decision, with digests of its item's truth and PDF. A revert keeps those that it repeats."""
    if correction.reverted or correction.excluded or not correction.decides:
        return correction
    truth, pdf = _digest(filed(benchmark, correction.item)), _pdf_digest(benchmark, correction.item)
    return replace(correction, truth_digest=truth, pdf_digest=pdf)


def has_new_truth(benchmark: "AnyBenchmark", decision: Correction) -> bool:
    """Whether the truth files have changed since a decision, other than by taking up the correction."""
    if not decision.truth_digest:
        return False
    now, given = _digest(filed(benchmark, decision.item)), benchmark.corrections.truth_of(decision.item)
    is_taken_up = given is not None and now == _digest(given.label or given.segments or ())
    return now != decision.truth_digest and not is_taken_up


def has_new_pdf(benchmark: "AnyBenchmark", decision: Correction) -> bool:
    """Whether the PDF is another than at the time of a decision. One that is missing is not another."""
    if not decision.pdf_digest:
        return False
    return _pdf_digest(benchmark, decision.item) not in ("", decision.pdf_digest)


@memoised
def _filed_documents(benchmark: SplitBenchmark) -> dict[str, Document]:
    return {document.name: document for document in (benchmark.saved or benchmark).documents}


def _digest(truth: Truth) -> str:
    """It does not depend on the file's format, nor on the order of the segments."""
    parts = [truth] if isinstance(truth, str) else sorted(f"{list(s.pages)} {s.type or ''}" for s in truth)
    return storage.digest(*(part.encode(errors="replace") for part in parts))[:_DIGITS]


def _pdf_digest(benchmark: "AnyBenchmark", item: str) -> str:
    """Empty unless the PDF is in the benchmark's folder, since an upload could name any file."""
    document = _filed_documents(benchmark).get(item) if isinstance(benchmark, SplitBenchmark) else None
    folder = benchmark.folder.absolute()
    for place in document.pdf_places if document else ():
        name = Path(os.path.normpath(place.replace("\\", "/")))
        with suppress(OSError, ValueError):
            if ".." not in name.parts and (path := folder / name).is_relative_to(folder) and path.is_file():
                return _file_digest(path, file_version(path))
    return ""


@lru_cache(maxsize=4096)
def _file_digest(path: Path, version: str) -> str:
    return storage.digest(path.read_bytes())[:_DIGITS]
