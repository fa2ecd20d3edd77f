"""What a correction was made on, so that it is noticed when the truth files or the PDF change under it."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pagelens import storage
from pagelens.scoring.base.benchmark import Benchmark, Results, Truth
from pagelens.scoring.base.corrections import Correction
from pagelens.storage import file_version

_DIGITS = 16


def stamped(benchmark: Benchmark[Results], correction: Correction) -> Correction:
    """A new decision, with digests of its item's truth and PDF. A revert keeps those that it repeats."""
    if correction.reverted or correction.excluded or not correction.decides:
        return correction
    truth, pdf = _digest(benchmark.filed(correction.item)), _pdf_digest(benchmark, correction.item)
    return replace(correction, truth_digest=truth, pdf_digest=pdf)


def has_new_truth(benchmark: Benchmark[Results], decision: Correction) -> bool:
    """Whether the truth files have changed since a decision, other than by taking up the correction."""
    if not decision.truth_digest:
        return False
    now, given = _digest(benchmark.filed(decision.item)), benchmark.corrections.truth_of(decision.item)
    is_taken_up = given is not None and now == _digest(given.label or given.segments or ())
    return now != decision.truth_digest and not is_taken_up


def has_new_pdf(benchmark: Benchmark[Results], decision: Correction) -> bool:
    """Whether the PDF is another than at the time of a decision. One that is missing is not another."""
    if not decision.pdf_digest:
        return False
    return _pdf_digest(benchmark, decision.item) not in ("", decision.pdf_digest)


def _digest(truth: Truth) -> str:
    """It does not depend on the file's format, nor on the order of the segments."""
    parts = [truth] if isinstance(truth, str) else sorted(f"{list(s.pages)} {s.type or ''}" for s in truth)
    return storage.digest(*(part.encode(errors="replace") for part in parts))[:_DIGITS]


def _pdf_digest(benchmark: Benchmark[Results], item: str) -> str:
    """Empty unless the PDF is in the benchmark's folder, since an upload could name any file."""
    folder = benchmark.folder.absolute()
    for place in benchmark.pdf_places(item):
        name = Path(os.path.normpath(place.replace("\\", "/")))
        with suppress(OSError, ValueError):
            if ".." not in name.parts and (path := folder / name).is_relative_to(folder) and path.is_file():
                return _file_digest(path, file_version(path))
    return ""


@lru_cache(maxsize=4096)
def _file_digest(path: Path, version: str) -> str:
    return storage.digest(path.read_bytes())[:_DIGITS]
