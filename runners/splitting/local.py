"""For splitters that run on this machine: the PDF that they get, and the saving of their answer."""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, SupportsFloat

from pagelens.media.download import download
from pagelens.media.sources import pdf_source
from pagelens.runners.output import write_json
from pagelens.runners.run import CallError
from pagelens.runners.splitting.calls import Call
from pagelens.runners.splitting.family import Splitter
from pagelens.scoring import limits
from pagelens.scoring.in_memory import as_segment
from pagelens.scoring.notes import InputError
from pagelens.scoring.splitting.records import Document, Segment


def local_pdf(benchmark: Path, document: Document) -> Path:
    source = pdf_source(benchmark, document)
    return source.path or download(source.url).path()


def in_this_process(split: Callable[[Path], Any], benchmark: Path) -> Splitter:
    def splitter(call: Call) -> float:
        pdf, started = local_pdf(benchmark, call.document), time.perf_counter()
        try:
            answer = split(pdf)
            entries = list(answer["output"] if isinstance(answer, Mapping) else answer)
        except (Exception, SystemExit) as error:  # only this document fails
            raise CallError(f"{type(error).__name__}: {error}") from error
        seconds = time.perf_counter() - started
        save_answer(call, as_output(entries))
        return seconds

    return splitter


def save_answer(call: Call, output: list[dict[str, Any]], **more: object) -> None:
    """Save the entries that `as_output` gave. `more` are other keys of the file, such as `usage`."""
    file = {"filename": call.document.file_name, "mime_type": "application/pdf"}
    write_json(call.result, {"file": file, "model": call.model.name, "output": output, **more})


def as_output(entries: Sequence[Any]) -> list[dict[str, Any]]:
    """Segments in any form that the library takes, in the form of Retab's results."""
    output = []
    try:
        segments = [as_segment(entry) for entry in entries]
    except InputError as error:
        raise CallError(str(error)) from error
    for entry, segment in zip(entries, segments, strict=True):
        if isinstance(segment.pages, range) and not 0 < len(segment.pages) <= limits.PAGES_PER_DOCUMENT:
            raise CallError(
                f"It gave the range {segment.pages.start}–{segment.pages.stop - 1}, which no PDF has."
            )
        output.append({"name": segment.type, "pages": list(segment.order)} | _confidence(entry, segment))
    return output


def _confidence(entry: object, segment: Segment) -> dict[str, object]:
    """Under the key that Retab's results have for it."""
    stated = [entry.get(key) for key in ("likelihood", "confidence")] if isinstance(entry, Mapping) else []
    confidence = next((value for value in [*stated, segment.confidence] if value is not None), None)
    if confidence is None:
        return {}
    if not isinstance(confidence, SupportsFloat) or not 0 <= float(confidence) <= 1:
        return {}  # the format holds only shares, and a word must not cost the document
    return {"likelihood": float(confidence)}
